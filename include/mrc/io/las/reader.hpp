#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "mrc/core/thread_pool.hpp"
#include "mrc/io/las/extra_bytes.hpp"
#include "mrc/io/las/laz_blocks.hpp"
#include "mrc/io/stream/record_layout.hpp"

namespace mrc::detail {

/// Reads LAS and LAZ alike, since the header says which it is. Every attribute becomes a field.
class LasReader {
 public:
  explicit LasReader(FileReader& reader)
      : reader_(reader),
        header_(read_las_header(reader_)),
        attributes_(las_standard_attributes(header_.metadata.point_format)) {
    add_extra_attributes();
  }

  Cloud read(int threads) {
    RecordLayout layout(reader_, std::endian::little,
                        {{"x", std::int32_t{}}, {"y", std::int32_t{}}, {"z", std::int32_t{}}});
    layout.place_on_grid(header_.metadata.scale, header_.metadata.offset);
    for (const LasAttribute& attribute : attributes_) {
      layout.move_to(attribute.start);
      layout.add_field(attribute.name, attribute.type);
      if (attribute.bits != 0) layout.narrow_to_bits(attribute.first_bit, attribute.bits);
    }
    Cloud cloud = header_.is_compressed ? read_compressed(layout, threads) : read_plain(layout);
    for (std::size_t index = 0; index < attributes_.size(); ++index) {
      if (attributes_[index].is_scaled()) apply_scale(attributes_[index], cloud.fields[index]);
    }
    cloud.las = std::move(header_.metadata);
    return cloud;
  }

 private:
  void add_extra_attributes() {
    FieldNames names;
    for (const LasAttribute& attribute : attributes_) names.claim(attribute.name);
    const auto end = [&] { return attributes_.back().end(); };
    const auto add = [&](LasAttribute attribute) {
      if (std::ssize(attributes_) == most_columns)
        reader_.fail("more values in a point than the limit of ", most_columns);
      attribute.name = names.claim(attribute.name);
      attributes_.push_back(std::move(attribute));
    };
    // Some programs strip the extra bytes and leave their descriptors behind.
    for (Size at = 0; at + LasDescriptor::bytes <= std::ssize(header_.descriptors) && end() < header_.point_bytes;
         at += LasDescriptor::bytes) {
      LasExtraBytes extra{header_.descriptors.substr(at, LasDescriptor::bytes), {}};
      for (const LasAttribute& attribute : LasDescriptor::attributes(extra.descriptor, end())) {
        add(attribute);
        extra.fields.push_back(attributes_.back().name);
      }
      if (extra.fields.empty() || end() > header_.point_bytes)
        reader_.fail("damaged: the extra bytes do not match their description");
      header_.metadata.extra_bytes.push_back(std::move(extra));
    }
    while (end() < header_.point_bytes) add({"extra", std::uint8_t{}, end()});
  }

  Cloud read_plain(const RecordLayout& layout) {
    check_claimed_rows(reader_, header_.count, "point", header_.point_bytes);
    const Size room = (header_.points_end - header_.points_start) / header_.point_bytes;
    if (room < header_.count) reader_.fail("damaged: the points run into the extended records");
    Cloud cloud = layout.read_packed(reader_, header_.count);
    if (room > header_.count && header_.points_end == reader_.offset() + reader_.remaining())
      check_only_padding_remains(reader_);
    return cloud;
  }

  /// The size of the file does not bound the count, so beyond the usual the cloud grows with what is really there.
  Cloud read_compressed(const RecordLayout& layout, int threads) {
    check_point_count(reader_, header_.count);
    Cloud cloud = layout.reserve(std::min(header_.count, reader_.remaining() / 2));
    for_each_laz_block(reader_, header_, threads, [&](const char* records, Size rows) {
      for (Size first = 0; first < rows; first += layout.block_rows())
        layout.append_records(records + first * header_.point_bytes, std::min(layout.block_rows(), rows - first),
                              cloud);
    });
    return cloud;
  }

  static void apply_scale(const LasAttribute& attribute, Field& field) {
    std::vector<double> values(field.size());
    for (Size row = 0; row < std::ssize(values); ++row) values[row] = field[row] * attribute.scale + attribute.offset;
    field.values = std::move(values);
  }

  FileReader& reader_;
  LasHeader header_;
  std::vector<LasAttribute> attributes_;
};

inline Cloud read_las(FileReader& reader, const ReadSettings& settings) {
  return LasReader(reader).read(thread_count(settings.threads));
}

}  // namespace mrc::detail
