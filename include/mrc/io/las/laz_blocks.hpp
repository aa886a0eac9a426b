#pragma once

#include <algorithm>
#include <deque>
#include <future>
#include <vector>

#include "mrc/io/las/laszip.hpp"
#include "mrc/io/las/laz_header.hpp"

namespace mrc::detail {

/// Calls take(records, rows) on this thread for all the points of a LAZ file, in order. Its chunks are compressed
/// apart from each other, so `threads` of them are decoded at once.
template <class Take>
void for_each_laz_block(FileReader& reader, const LasHeader& header, int threads, const Take& take) {
  constexpr Size largest_chunk = 8 << 20;
  if (!has_laszip) reader.fail(laszip_missing);
  const Size chunk_points = read_laz_header(reader, header), chunk_bytes = chunk_points * header.point_bytes;
  const bool by_chunks = threads > 1 && header.count > chunk_points && chunk_bytes >= FileReader::block_bytes &&
                         chunk_bytes <= largest_chunk;
  const Size block_rows = by_chunks ? chunk_points : ceil_div(FileReader::block_bytes, header.point_bytes);
  const Size blocks = ceil_div(header.count, block_rows), at_once = by_chunks ? std::min<Size>(threads, blocks) : 1;
  // LASzip checks that a chunk ended in the right place only when it reads a point of the next.
  const Size decoded_rows = block_rows + (by_chunks ? 1 : 0);

  struct Worker {
    Worker(const FileReader& reader, const LasHeader& header, Size rows)
        : decoder(reader, header), records(rows * header.point_bytes) {}

    LazDecoder decoder;
    std::vector<char> records;
    std::future<void> done;  ///< Last, so that its thread ends before the others go.
  };
  std::deque<Worker> workers;
  const auto start = [&](Worker& worker, Size block) {
    const Size first = block * block_rows, rows = std::min(decoded_rows, header.count - first);
    worker.done = std::async(by_chunks ? std::launch::async : std::launch::deferred,
                             [&worker, first, rows] { worker.decoder.decode(first, rows, worker.records.data()); });
  };

  for (Size block = 0; block < at_once; ++block) start(workers.emplace_back(reader, header, decoded_rows), block);
  for (Size block = 0; block < blocks; ++block) {
    Worker& worker = workers[block % at_once];
    worker.done.get();
    take(worker.records.data(), std::min(block_rows, header.count - block * block_rows));
    if (block + at_once < blocks) start(worker, block + at_once);
  }
}

}  // namespace mrc::detail
