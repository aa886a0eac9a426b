#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include "mrc/cloud/las_metadata.hpp"
#include "mrc/geometry/frame.hpp"
#include "mrc/io/las/attributes.hpp"
#include "mrc/io/stream/input_checks.hpp"
#include "mrc/io/stream/mark.hpp"

namespace mrc::detail {

/// Where the values lie in the header of a LAS file.
namespace las_at {
inline constexpr Size source_id = 4, global_encoding = 6, project_id = 8, major_version = 24, minor_version = 25,
                      system = 26, software = 58, creation_day = 90, creation_year = 92, header_bytes = 94,
                      points_start = 96, record_count = 100, point_format = 104, point_bytes = 105, legacy_count = 107,
                      legacy_returns = 111, scale = 131, offset = 155, bounds = 179, waveform_start = 227,
                      extended_start = 235, extended_count = 243, count = 247, returns = 255;
}  // namespace las_at

inline constexpr int las_compressed_flag = 0x80;

inline Size las_header_bytes(int minor_version) { return minor_version < 3 ? 227 : minor_version == 3 ? 235 : 375; }

struct LasHeader {
  LasMetadata metadata;
  bool is_compressed = false;
  Size count = 0;
  Size point_bytes = 0;
  Size points_start = 0;
  Size points_end = 0;  ///< Where the extended records start, or the file ends.
  Box box;              ///< Of the points, as the header has it.
  std::string software;
  std::string descriptors;  ///< Of the extra bytes.
  std::string laszip_record;
};

inline Size load_las_size(const char* bytes) {
  return static_cast<Size>(
      std::min<std::uint64_t>(load_little_endian<std::uint64_t>(bytes), std::numeric_limits<Size>::max()));
}

/// Leaves out the records that describe how this one file is compressed or indexed.
inline void read_las_records(FileReader& reader, Size count, bool is_extended, LasHeader& header) {
  check_claimed_rows(reader, count, "variable-length record", is_extended ? 60 : 54);
  for (Size index = 0; index < count; ++index) {
    LasRecord record;
    record.is_extended = is_extended;
    record.user = until_nul(reader.take(18).substr(2));
    record.id = reader.take<std::uint16_t>();
    const Size length = is_extended ? load_las_size(reader.take_bytes(8)) : reader.take<std::uint16_t>();
    record.description = until_nul(reader.take(32));
    record.data = reader.take(length);
    if (!is_extended && reader.offset() > header.points_start) reader.fail("damaged: the header runs into the points");
    const bool is_index = record.user == "copc" || (record.user == "LAStools" && record.id == 30);
    if (record.user == "LASF_Spec" && record.id == 4) {
      header.descriptors += record.data;
    } else if (record.user == "laszip encoded") {
      header.laszip_record = std::move(record.data);
    } else if (!is_index) {
      header.metadata.records.push_back(std::move(record));
    }
  }
}

inline LasMetadata parse_las_metadata(const FileReader& reader, std::string_view bytes) {
  const auto word = [&](Size at) { return load_little_endian<std::uint16_t>(&bytes[at]); };
  LasMetadata metadata;
  metadata.minor_version = static_cast<unsigned char>(bytes[las_at::minor_version]);
  metadata.point_format = bytes[las_at::point_format] & 0x3F;
  metadata.source_id = word(las_at::source_id);
  metadata.global_encoding = word(las_at::global_encoding);
  metadata.project_id = bytes.substr(las_at::project_id, 16);
  metadata.system = until_nul(bytes.substr(las_at::system, 32));
  metadata.creation_day = word(las_at::creation_day);
  metadata.creation_year = word(las_at::creation_year);
  for (Size axis = 0; axis < 3; ++axis) {
    metadata.scale[axis] = load_little_endian<double>(&bytes[las_at::scale + 8 * axis]);
    metadata.offset[axis] = load_little_endian<double>(&bytes[las_at::offset + 8 * axis]);
    if (std::isnormal(metadata.scale[axis]) && std::isfinite(metadata.offset[axis])) continue;
    reader.fail("damaged: ", "xyz"[axis], " has the scale ", metadata.scale[axis], " and the offset ",
                metadata.offset[axis]);
  }
  if (metadata.point_format >= std::ssize(las_point_formats)) {
    reader.fail("point format ", metadata.point_format, " is not supported; formats 0 to 10 are");
  }
  return metadata;
}

/// Leaves `reader` at the first point.
inline LasHeader read_las_header(FileReader& reader) {
  if (reader.peek(4) != "LASF") reader.fail("not a LAS file: it starts with ", excerpt(reader.peek(8)));
  std::string bytes(reader.take(las_header_bytes(0)));
  const int major = static_cast<unsigned char>(bytes[las_at::major_version]);
  const int minor = static_cast<unsigned char>(bytes[las_at::minor_version]);
  if (major != 1 || minor > 4) reader.fail("LAS version ", major, '.', minor, " is not supported; 1.0 to 1.4 are");
  bytes += reader.take(las_header_bytes(minor) - reader.offset());
  const auto number = [&](Size at) -> Size { return load_little_endian<std::uint32_t>(&bytes[at]); };

  LasHeader header;
  header.metadata = parse_las_metadata(reader, bytes);
  header.software = until_nul(bytes.substr(las_at::software, 32));
  for (Size axis = 0; axis < 3; ++axis) {
    header.box.max[axis] = load_little_endian<double>(&bytes[las_at::bounds + 16 * axis]);
    header.box.min[axis] = load_little_endian<double>(&bytes[las_at::bounds + 16 * axis + 8]);
  }
  header.is_compressed = (bytes[las_at::point_format] & las_compressed_flag) != 0;
  header.point_bytes = load_little_endian<std::uint16_t>(&bytes[las_at::point_bytes]);
  header.points_start = number(las_at::points_start);
  header.points_end = reader.offset() + reader.remaining();
  header.count = minor == 4 ? load_las_size(&bytes[las_at::count]) : 0;
  if (header.count == 0) header.count = number(las_at::legacy_count);
  if (header.point_bytes < las_point_formats[header.metadata.point_format].bytes) {
    reader.fail("damaged: ", header.point_bytes, " bytes are too few for a point of format ",
                header.metadata.point_format);
  }
  const Size header_bytes = load_little_endian<std::uint16_t>(&bytes[las_at::header_bytes]);
  if (header_bytes < reader.offset() || header_bytes > header.points_start) {
    reader.fail("damaged: the header claims to be ", header_bytes, " bytes long");
  }
  reader.seek(header_bytes);
  read_las_records(reader, number(las_at::record_count), false, header);

  // Version 1.3 has one extended record at most: the waveforms.
  const bool holds_waveforms = minor == 3 && (header.metadata.global_encoding & 2) != 0;
  const Size extended_count = minor == 4 ? number(las_at::extended_count) : holds_waveforms ? 1 : 0;
  const Size extended_start =
      extended_count == 0 ? 0 : load_las_size(&bytes[minor == 4 ? las_at::extended_start : las_at::waveform_start]);
  if (extended_start != 0) {
    header.points_end = extended_start;
    reader.seek(extended_start);
    read_las_records(reader, extended_count, true, header);
  }
  reader.seek(header.points_start);
  return header;
}

inline bool has_las_mark(FileReader& reader) {
  const LasHeader header = read_las_header(reader);
  return is_mark(header.software, header.count, header.point_bytes);
}

}  // namespace mrc::detail
