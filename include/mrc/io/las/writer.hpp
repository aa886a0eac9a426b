#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <ctime>
#include <limits>
#include <optional>
#include <ostream>
#include <sstream>
#include <string>
#include <vector>

#include "mrc/io/las/columns.hpp"
#include "mrc/io/las/grid.hpp"
#include "mrc/io/las/laszip.hpp"

namespace mrc::detail {

/// Writes LAS or LAZ in the version and point format that the cloud came with, or else as LAS 1.4.
class LasWriter {
 public:
  LasWriter(const Cloud& cloud, bool compress)
      : cloud_(cloud), metadata_(metadata_for(cloud)), grid_(choose_las_grid(cloud)), columns_(cloud, metadata_) {
    if (std::ssize(columns_.descriptors()) > longest_record) {
      throw Unwritable(join("LAS holds at most ", longest_record / LasDescriptor::bytes, " extra fields"));
    }
    if (!columns_.descriptors().empty())
      metadata_.records.push_back({"LASF_Spec", 4, "Extra bytes", columns_.descriptors()});
    if (compress)
      metadata_.records.push_back(encoder_.emplace(metadata_.point_format, columns_.point_bytes()).record());
  }

  void write(std::ostream& stream) {
    const std::string records = encode_records(false);
    const std::string extended = encode_records(true);
    const Size points_start = las_header_bytes(metadata_.minor_version) + std::ssize(records);
    stream << encode_header(points_start, points_start + cloud_.size() * columns_.point_bytes()) << records;
    write_points(stream);
    if (encoder_ && !extended.empty()) {  // Only now is it known where the compressed points end.
      const Size points_end = stream.tellp();
      stream.seekp(0) << encode_header(points_start, points_end);
      stream.seekp(points_end);
    }
    stream << extended;
  }

 private:
  static constexpr Size longest_record = std::numeric_limits<std::uint16_t>::max();

  static void date_today(LasMetadata& metadata) {
    constexpr Size seconds_in_a_day = 86'400;
    const auto days_in = [](int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 366 : 365; };
    Size day = std::time(nullptr) / seconds_in_a_day;
    for (metadata.creation_year = 1970; day >= days_in(metadata.creation_year); ++metadata.creation_year)
      day -= days_in(metadata.creation_year);
    metadata.creation_day = day + 1;
  }

  static LasMetadata metadata_for(const Cloud& cloud) {
    if (cloud.las) return *cloud.las;
    constexpr std::uint16_t crs_is_wkt = 16;  // Required from point format 6 on.
    LasMetadata metadata;
    metadata.global_encoding = crs_is_wkt;
    metadata.system = "OTHER";
    date_today(metadata);
    if (find_colour(cloud)) metadata.point_format = 7;
    if (find_loosely(cloud, "nir") != nullptr) metadata.point_format = 8;
    return metadata;
  }

  static std::string encode_record(const LasRecord& record) {
    std::string bytes(record.is_extended ? 60 : 54, '\0');
    record.user.copy(&bytes[2], 16);
    store_little_endian(record.id, &bytes[18]);
    if (record.is_extended) {
      store_little_endian<std::uint64_t>(record.data.size(), &bytes[20]);
    } else {
      if (std::ssize(record.data) > longest_record) throw Unwritable("a LAS record of 64 KiB or more must be extended");
      store_little_endian<std::uint16_t>(record.data.size(), &bytes[20]);
    }
    record.description.copy(&bytes[bytes.size() - 32], 32);
    return bytes + record.data;
  }

  std::string encode_records(bool extended) const {
    std::string bytes;
    for (const LasRecord& record : metadata_.records) {
      if (record.is_extended == extended) bytes += encode_record(record);
    }
    return bytes;
  }

  std::string encode_header(Size points_start, Size points_end) const {
    std::string bytes = "LASF";
    bytes.resize(las_header_bytes(4));
    const auto put = [&](Size at, auto value) { store_little_endian(value, &bytes[at]); };
    put(las_at::source_id, metadata_.source_id);
    put(las_at::global_encoding, metadata_.global_encoding);
    metadata_.project_id.copy(&bytes[las_at::project_id], 16);
    const int minor_version = std::max(metadata_.minor_version, 2);  // The earlier versions are subsets of 1.2.
    put(las_at::major_version, std::uint8_t{1});
    put(las_at::minor_version, static_cast<std::uint8_t>(minor_version));
    metadata_.system.copy(&bytes[las_at::system], 32);
    mark(cloud_.size(), columns_.point_bytes()).copy(&bytes[las_at::software], 32);
    put(las_at::creation_day, metadata_.creation_day);
    put(las_at::creation_year, metadata_.creation_year);
    put(las_at::header_bytes, static_cast<std::uint16_t>(las_header_bytes(minor_version)));
    put(las_at::points_start, static_cast<std::uint32_t>(points_start));
    put(las_at::point_format, static_cast<std::uint8_t>(metadata_.point_format | (encoder_ ? las_compressed_flag : 0)));
    put(las_at::point_bytes, static_cast<std::uint16_t>(columns_.point_bytes()));
    for (int axis = 0; axis < 3; ++axis) {
      put(las_at::scale + Size{8} * axis, grid_.scale[axis]);
      put(las_at::offset + Size{8} * axis, grid_.offset[axis]);
      put(las_at::bounds + Size{16} * axis, grid_.rounded(grid_.box.max[axis], axis));
      put(las_at::bounds + Size{16} * axis + 8, grid_.rounded(grid_.box.min[axis], axis));
    }
    put_counts(bytes);
    put_record_places(bytes, points_end);
    return bytes.substr(0, las_header_bytes(minor_version));
  }

  void put_counts(std::string& header) const {
    std::array<Size, 16> by_return{};
    for (const LasColumn& column : columns_.all()) {
      if (column.attribute.bits == 0 || column.attribute.name != "return_number") continue;
      for_bits(column, 0, cloud_.size(), [&](Size, int number) { ++by_return[number]; });
    }
    store_little_endian(cloud_.size(), &header[las_at::count]);
    for (Size index = 0; index < 15; ++index)
      store_little_endian(by_return[index + 1], &header[las_at::returns + 8 * index]);
    if (metadata_.minor_version == 4 && is_extended_las_format(metadata_.point_format)) return;
    store_little_endian<std::uint32_t>(cloud_.size(), &header[las_at::legacy_count]);
    for (Size index = 0; index < 5; ++index) {
      store_little_endian<std::uint32_t>(by_return[index + 1], &header[las_at::legacy_returns + 4 * index]);
    }
  }

  void put_record_places(std::string& header, Size points_end) const {
    std::uint32_t extended = 0;
    Size start = points_end;
    for (const LasRecord& record : metadata_.records) {
      if (!record.is_extended) continue;
      const bool is_waveforms = record.id == 65535 || metadata_.minor_version == 3;
      if (is_waveforms) store_little_endian(start, &header[las_at::waveform_start]);
      start += 60 + std::ssize(record.data);
      ++extended;
    }
    store_little_endian<std::uint32_t>(metadata_.records.size() - extended, &header[las_at::record_count]);
    store_little_endian(extended, &header[las_at::extended_count]);
    if (extended > 0) store_little_endian(points_end, &header[las_at::extended_start]);
  }

  template <class Visit>
  static void for_values(const Field& field, Size first_row, Size rows, Visit visit) {
    const auto loop = [=](const auto& values) {
      const auto* const first = values.data() + first_row;
      for (Size row = 0; row < rows; ++row) visit(row, first[row]);
    };
    std::visit(loop, field.values);
  }

  /// Without a field that says otherwise, a point is return 1 of 1.
  template <class Visit>
  static void for_bits(const LasColumn& column, Size first_row, Size rows, Visit visit) {
    if (column.field != nullptr) return for_values(*column.field, first_row, rows, visit);
    if (column.attribute.name != "return_number" && column.attribute.name != "number_of_returns") return;
    for (Size row = 0; row < rows; ++row) visit(row, 1);
  }

  void encode(const LasColumn& column, Size first_row, Size rows, char* block) const {
    const LasAttribute& attribute = column.attribute;
    const Size stride = columns_.point_bytes();
    char* bytes = block + attribute.start;
    if (attribute.bits != 0) {
      const Field* generated = attribute.name == "synthetic" ? cloud_.find_field("generated") : nullptr;
      const int shift = attribute.first_bit;
      for_bits(column, first_row, rows, [=](Size row, int value) { bytes[row * stride] |= value << shift; });
      if (generated != nullptr)
        for_values(*generated, first_row, rows,
                   [=](Size row, double value) { bytes[row * stride] |= (value != 0 ? 1 : 0) << shift; });
    } else if (column.is_converted()) {
      encode_column(attribute.type, [&](Size row) { return column.stored(first_row + row); }, rows, stride, bytes);
    } else if (column.field != nullptr) {
      encode_field({&column.field->values, attribute.type}, first_row, rows, stride, bytes);
    }
  }

  void write_points(std::ostream& stream) {
    const Size stride = columns_.point_bytes();
    const Size block_rows = ceil_div(FileReader::block_bytes, stride);
    std::vector<char> block;
    if (encoder_) encoder_->begin(stream);
    for (Size first_row = 0; first_row < cloud_.size() && stream; first_row += block_rows) {
      const Size rows = std::min(block_rows, cloud_.size() - first_row);
      block.assign(rows * stride, '\0');
      for (Size row = 0; row < rows; ++row) {
        for (int axis = 0; axis < 3; ++axis) {
          const auto steps = static_cast<std::int32_t>(grid_.steps(cloud_.points[first_row + row][axis], axis));
          store_little_endian(steps, &block[row * stride + sizeof(steps) * axis]);
        }
      }
      for (const LasColumn& column : columns_.all()) encode(column, first_row, rows, block.data());
      if (encoder_) {
        encoder_->encode(block.data(), rows);
      } else {
        stream.write(block.data(), std::ssize(block));
      }
    }
    if (encoder_) encoder_->end();
  }

  const Cloud& cloud_;
  LasMetadata metadata_;
  LasGrid grid_;
  LasColumns columns_;
  std::optional<LazEncoder> encoder_;
};

inline void write_las(std::ostream& stream, const Cloud& cloud) { LasWriter(cloud, false).write(stream); }

/// Through memory, because LASzip seeks, and crashes if its stream fails.
inline void write_laz(std::ostream& stream, const Cloud& cloud) {
  std::ostringstream bytes;
  LasWriter(cloud, true).write(bytes);
  if (!bytes) throw std::bad_alloc();
  stream << bytes.view();
}

}  // namespace mrc::detail
