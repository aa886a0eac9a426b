#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "mrc/io/npy/depth_image.hpp"
#include "mrc/io/npy/header.hpp"
#include "mrc/io/stream/colour_fields.hpp"
#include "mrc/io/table/axes.hpp"

namespace mrc::detail {

/// Reads an array of points, or of shapes x points. A point is a row of columns, or a structure of named values.
class NpyReader {
 public:
  NpyReader(FileReader& reader, const ReadSettings& settings)
      : reader_(reader), settings_(settings), header_(read_npy_header(reader)), start_(reader.offset()) {
    check_shape();
    check_size();
  }

  Cloud read_one() {
    std::vector<Cloud> clouds = read_all();
    if (clouds.size() > 1) {
      reader_.fail("the array is a stack of ", shapes(), " clouds of ", rows(),
                   " points each, not a single cloud; if it is one depth image, say so with --depth-image");
    }
    return std::move(clouds.front());
  }

  std::vector<Cloud> read_all() {
    std::vector<Cloud> clouds = read(named_values(0));
    if (is_plain() && settings_.columns.empty() && shapes() == 1 && starts_with_row_numbers(clouds.front()))
      clouds = read(named_values(1));
    if (shapes() > 1 && (settings_.depth_image || is_depth_image(clouds))) {
      clouds = {join_image_rows(clouds)};
      if (holds_packed_colours(clouds.front().find_field("column_3"))) unpack_colour(clouds.front(), "column_3", 3);
    }
    for (Cloud& cloud : clouds) unpack_colours(cloud);
    return clouds;
  }

 private:
  bool is_plain() const { return header_.members.empty(); }
  Size dimensions() const { return std::ssize(header_.shape) - (is_plain() ? 1 : 0); }  ///< Apart from the columns.
  Size shapes() const { return dimensions() == 2 ? header_.shape.front() : 1; }
  Size rows() const { return header_.shape[dimensions() - 1]; }
  Size columns() const { return is_plain() ? header_.shape.back() : std::ssize(header_.members); }

  void check_shape() const {
    const std::string found = "the array's shape is " + header_.shape_text();
    if (std::ranges::contains(header_.shape, 0)) reader_.fail("the cloud has no points: ", found);
    if (dimensions() < 1 || dimensions() > 2 || columns() < 3)
      reader_.fail(found, "; expected points x 3 or shapes x points x 3");
    if (!is_plain() && header_.fortran_order && dimensions() > 1)
      reader_.fail("save an array with named fields in C order");
    // 3 x N would otherwise pass for three points with thousands of fields.
    constexpr Size plausible_columns = 16;
    if (is_plain() && columns() > std::max(rows(), plausible_columns)) {
      reader_.fail(found, ", with more columns than points; transpose it to points x 3");
    }
  }

  /// Divides instead of multiplying, because the claimed size can overflow.
  void check_size() const {
    Size item_bytes = is_plain() ? byte_size(header_.type) : 0;
    for (const RecordValue& member : header_.members) item_bytes += byte_size(member.type);
    Size room = reader_.remaining() / item_bytes, data_bytes = item_bytes;
    for (const Size extent : header_.shape) room /= extent;
    if (room == 0) {
      reader_.fail("truncated: the header claims ", header_.shape_text(), " values of ", item_bytes,
                   " bytes, but only ", reader_.remaining(), " bytes follow byte ", start_);
    }
    check_point_count(reader_, rows());
    for (const Size extent : header_.shape) data_bytes *= extent;
    if (data_bytes < reader_.remaining())
      reader_.fail("more data than the header counts, from byte ", start_ + data_bytes, " on");
  }

  /// Where no names tell, the coordinates start at `first_axis`.
  std::vector<RecordValue> named_values(Size first_axis) const {
    std::vector<RecordValue> values = header_.members;
    while (std::ssize(values) < columns()) values.push_back({join("column_", values.size()), header_.type});
    if (!settings_.columns.empty() && settings_.columns.size() != values.size())
      reader_.fail("--columns has ", settings_.columns.size(), " names, but the array has ", values.size(), " columns");
    std::vector<std::string> names;
    for (RecordValue& value : values) {
      if (!settings_.columns.empty()) value.name = settings_.columns[names.size()];
      names.push_back(value.name);
    }
    const auto axes = are_numbered(names) ? std::array{first_axis, first_axis + 1, first_axis + 2} : find_axes(names);
    if (std::ranges::contains(axes, -1))
      reader_.fail("the array's names do not say which are x, y and z; ", columns_advice);
    for (int axis = 0; axis < 3; ++axis) values[axes[axis]].name = "xyz"[axis];
    return values;
  }

  bool starts_with_row_numbers(const Cloud& cloud) const {
    constexpr Size most_rows = 2048;
    std::vector<std::array<double, 4>> rows;
    for (Size row = 0; row < std::min(cloud.size(), most_rows) && !cloud.fields.empty(); ++row) {
      const auto [x, y, z] = cloud.points[row];
      if (std::abs(x - std::trunc(x)) > 0) return false;
      rows.push_back({x, y, z, cloud.fields.front()[row]});
    }
    const FirstColumn first = judge_first_column(rows, 3);
    if (first == FirstColumn::unclear) reader_.fail(unclear_first_column, columns_advice);
    return first == FirstColumn::row_number;
  }

  /// As a float, three bytes under a zero byte are below 2^-125, which no measurement is.
  static bool holds_packed_colours(const Field* field) {
    const auto* floats = field == nullptr ? nullptr : std::get_if<std::vector<float>>(&field->values);
    const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
    return floats != nullptr && std::ranges::any_of(*floats, bits) &&
           std::ranges::all_of(*floats, [&](float value) { return bits(value) >> 24 == 0; });
  }

  std::vector<Cloud> read(const std::vector<RecordValue>& values) {
    const RecordLayout layout(reader_, header_.order, values);
    if (reader_.offset() != start_) reader_.seek(start_);
    if (header_.fortran_order && is_plain()) return read_by_column(layout);
    std::vector<Cloud> clouds(shapes());
    for (Cloud& cloud : clouds) cloud = layout.read_packed(reader_, rows());
    return clouds;
  }

  /// In Fortran order the shape varies fastest, then the point, then the column.
  std::vector<Cloud> read_by_column(const RecordLayout& layout) {
    std::vector<Cloud> clouds(shapes());
    for (Cloud& cloud : clouds) cloud = layout.allocate(rows());
    const Size value_bytes = byte_size(header_.type);
    const Size stride = shapes() * value_bytes;
    const Size block_rows = ceil_div(FileReader::block_bytes, stride);
    for (Size column = 0; column < columns(); ++column) {
      for (Size first_row = 0; first_row < rows(); first_row += block_rows) {
        const Size count = std::min(block_rows, rows() - first_row);
        const char* bytes = reader_.take_bytes(count * stride);
        for (Size shape = 0; shape < shapes(); ++shape) {
          layout.decode(column, bytes + shape * value_bytes, stride, first_row, count, clouds[shape]);
        }
      }
    }
    return clouds;
  }

  FileReader& reader_;
  const ReadSettings& settings_;
  NpyHeader header_;
  Size start_;  ///< Of the data.
};

inline Cloud read_npy(FileReader& reader, const ReadSettings& settings) {
  return NpyReader(reader, settings).read_one();
}

}  // namespace mrc::detail
