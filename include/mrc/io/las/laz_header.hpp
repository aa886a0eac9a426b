#pragma once

// How a LAZ file is compressed. LASzip trusts all of this, and crashes on some damage.

#include <cstdint>
#include <optional>
#include <string>

#include "mrc/io/las/header.hpp"

namespace mrc::detail {

/// As the table of chunks has it. A file that was cut short has no table.
inline std::optional<Size> read_laz_chunk_count(FileReader& reader, const LasHeader& header) {
  const Size file_bytes = reader.offset() + reader.remaining();
  const auto number_at = [&]<class T>(T, Size at) {
    reader.seek(at);
    return reader.take<T>();
  };
  Size table = number_at(Size{}, header.points_start);
  if (table == -1) table = number_at(Size{}, file_bytes - 8);  // From a writer that could not seek.
  if (table < 0 || table == header.points_start || table >= file_bytes) return {};
  if (number_at(std::uint32_t{}, table) != 0) return {};
  const Size chunks = number_at(std::uint32_t{}, table + 4);
  if (chunks > file_bytes) reader.fail("damaged: the LAZ table claims ", chunks, " chunks");
  return chunks;
}

/// Returns the points in each chunk if a decoder can seek to all of them, and else 0.
inline Size read_laz_header(FileReader& reader, const LasHeader& header) {
  constexpr std::size_t chunk_points_at = 12, item_count_at = 32, items_at = 34, item_bytes = 6, item_version_at = 4;
  constexpr int unchunked = 1, layered = 3;
  const std::string& record = header.laszip_record;
  if (record.empty()) reader.fail("damaged: the points are compressed, but there is no LAZ record");
  if (record.size() < items_at ||
      record.size() != items_at + item_bytes * load_little_endian<std::uint16_t>(&record[item_count_at])) {
    reader.fail("damaged: the LAZ record has the wrong length");
  }
  for (std::size_t item = items_at; item < record.size(); item += item_bytes) {
    if (load_little_endian<std::uint16_t>(&record[item + item_version_at]) == 0)
      reader.fail("damaged: the LAZ record has an item that is not compressed");
  }
  const int compressor = load_little_endian<std::uint16_t>(record.data());
  if ((compressor == layered) != is_extended_las_format(header.metadata.point_format))
    reader.fail("damaged: the LAZ record does not match the point format");
  if (compressor <= unchunked) return 0;

  const Size chunk_points = load_little_endian<std::int32_t>(&record[chunk_points_at]);  // -1 if they vary.
  const std::optional<Size> chunks = read_laz_chunk_count(reader, header);
  if (!chunks && chunk_points <= 0) reader.fail("truncated or damaged: the table of LAZ chunks is missing");
  if (!chunks || chunk_points <= 0) return 0;
  if (*chunks < ceil_div(header.count, chunk_points))
    reader.fail("truncated or damaged: ", *chunks, " LAZ chunks cannot hold the ", header.count,
                " points of the header");
  return chunk_points;
}

}  // namespace mrc::detail
