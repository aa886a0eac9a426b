#pragma once

#include <algorithm>
#include <deque>
#include <fstream>
#include <optional>

#include "mrc/io/las/laszip.hpp"
#include "mrc/io/las/laz_header.hpp"

#ifdef MRC_HAS_LASZIP
#include "mrc/io/stream/child_process.hpp"
#endif

namespace mrc::detail {

/// Calls take(records, rows) on this thread for all the points of a LAZ file, in order. LASzip trusts the compressed
/// data, so it runs in child processes. Chunks are compressed apart from each other, so `threads` are decoded at once.
#ifdef MRC_HAS_LASZIP
template <class Take>
void for_each_laz_block(FileReader& reader, const LasHeader& header, int threads, const Take& take) {
  constexpr Size largest_chunk = 8 << 20, plain_block = 1 << 19;
  const Size chunk_points = read_laz_header(reader, header), chunk_bytes = chunk_points * header.point_bytes;
  const bool by_chunks = threads > 1 && header.count > chunk_points && chunk_bytes >= FileReader::block_bytes &&
                         chunk_bytes <= largest_chunk;
  const Size block_rows = by_chunks ? chunk_points : ceil_div(plain_block, header.point_bytes);
  const Size blocks = ceil_div(header.count, block_rows), at_once = by_chunks ? std::min<Size>(threads, blocks) : 1;
  // LASzip checks that a chunk ended in the right place only when it reads a point of the next.
  const Size decoded_rows = block_rows + (by_chunks ? 1 : 0);

  std::optional<LazDecoder> decoder;  // Each child makes its own.
  std::deque<std::ifstream> files;
  for (Size worker = 0; worker < at_once; ++worker) files.push_back(open_for_reading(reader.path()));
  const auto decode = [&](Size block, char* records) {
    if (!decoder) decoder.emplace(files[block], header);
    decoder->decode(block * block_rows, std::min(decoded_rows, header.count - block * block_rows), records);
  };
  try {
    std::deque<ChildProcess> workers;
    for (Size block = 0; block < std::min(at_once, blocks); ++block)
      workers.emplace_back(decoded_rows * header.point_bytes, decode).start(block);
    for (Size block = 0; block < blocks; ++block) {
      ChildProcess& worker = workers[block % at_once];
      take(worker.finish(), std::min(block_rows, header.count - block * block_rows));
      if (block + at_once < blocks) worker.start(block + at_once);
    }
  } catch (const Error& error) {
    reader.fail(error.what());
  }
}
#else
template <class Take>
void for_each_laz_block(FileReader& reader, const LasHeader&, int, const Take&) {
  reader.fail(laszip_missing);
}
#endif

}  // namespace mrc::detail
