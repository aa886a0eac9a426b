#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "mrc/core/thread_pool.hpp"
#include "mrc/io/las/extra_bytes.hpp"
#include "mrc/io/las/laz_blocks.hpp"
#include "mrc/io/las/units.hpp"
#include "mrc/io/stream/coordinates.hpp"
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
      convert(attributes_[index], cloud.fields[index]);
    }
    settle_units(cloud);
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
    check_box(cloud);
    return cloud;
  }

  /// LAZ has no checksum, but damage sends the points astray from there on. The first is stored plainly, so it shows
  /// whether the header's box is to be trusted.
  void check_box(const Cloud& cloud) const {
    const Box& box = header_.box;
    const double slack = box.longest_side();
    const auto is_near = [&](const Point<double>& point) {
      const auto is_within = [&](int axis) {
        return point[axis] >= box.min[axis] - slack && point[axis] <= box.max[axis] + slack;
      };
      return is_within(0) && is_within(1) && is_within(2);
    };
    const auto astray = std::ranges::find_if_not(cloud.points, is_near);
    if (slack > 0 && astray != cloud.points.begin() && astray != cloud.points.end())
      reader_.fail("truncated or damaged: point ", astray - cloud.points.begin() + 1,
                   " is far outside the header's bounds");
  }

  /// Gives z the unit of x and y. Coordinates that cannot be degrees are not, whatever the file says.
  void settle_units(Cloud& cloud) {
    const LasUnits units = las_units(header_.metadata);
    const auto may_be_degrees = [](const Point<double>& point) {
      return std::abs(point[0]) <= 360 && std::abs(point[1]) <= 180;
    };
    if (units.is_geographic && std::ranges::all_of(cloud.points, may_be_degrees)) reader_.fail(degrees_refusal);
    const double unit = header_.metadata.height_unit = units.height_unit();
    if (unit == 1) return;
    for (Point<double>& point : cloud.points) point[2] *= unit;
  }

  /// A field with a scale, or with gaps, becomes doubles, unless those would round its numbers.
  static void convert(const LasAttribute& attribute, Field& field) {
    if (!attribute.is_scaled() && !attribute.no_data) return;
    std::vector<double> values =
        std::visit([](const auto& stored) { return std::vector<double>(stored.begin(), stored.end()); }, field.values);
    const double no_data = attribute.no_data.value_or(std::numeric_limits<double>::quiet_NaN());
    const auto is_rounded = [&](double value) { return value != no_data && std::abs(value) > 0x1p53; };
    const bool is_long = byte_size(attribute.type) == 8 && !std::holds_alternative<double>(attribute.type);
    if (!attribute.is_scaled() &&
        (!std::ranges::contains(values, no_data) || (is_long && std::ranges::any_of(values, is_rounded))))
      return;
    for (double& value : values)
      value = value == no_data ? std::numeric_limits<double>::quiet_NaN() : value * attribute.scale + attribute.offset;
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
