#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "mrc/io/cloud.hpp"
#include "mrc/io/file_reader.hpp"
#include "mrc/io/scalar.hpp"
#include "mrc/io/text.hpp"

namespace mrc::detail {

/// Says which coordinate or field each value of a file's per-point record is, and puts the values into a cloud.
class RecordLayout {
 public:
  explicit RecordLayout(std::endian order) : order_(order) {}

  void add_coordinate(int axis, const ScalarType& type) { add({type, true, axis}); }

  void add_field(std::string name, const ScalarType& type) {
    add({type, false, static_cast<Size>(fields_.size())});
    fields_.push_back(
        {std::move(name),
         std::visit([](auto stored) -> Column { return std::vector<Loaded<decltype(stored)>>{}; }, type)});
  }

  /// Check `count` against the size of the file first.
  Cloud allocate(Size count) const {
    Cloud cloud{std::vector<Point<double>>(count), fields_};
    for (Field& field : cloud.fields) std::visit([&](auto& column) { column.resize(count); }, field.values);
    return cloud;
  }

  /// Fills `count` rows of one column, from `first_row` on, with binary values that lie `stride` bytes apart.
  void decode(Size column, const char* bytes, Size stride, Size first_row, Size count, Cloud& cloud) const {
    const Slot& slot = slots_[column];
    std::visit(
        [&]<class Stored>(Stored) {
          const auto load = [&](Size row) { return load_scalar<Stored>(bytes + row * stride, order_); };
          if (slot.is_coordinate) {
            for (Size row = 0; row < count; ++row) cloud.points[first_row + row][slot.index] = load(row);
          } else {
            auto& values = std::get<std::vector<Loaded<Stored>>>(cloud.fields[slot.index].values);
            for (Size row = 0; row < count; ++row) values[first_row + row] = load(row);
          }
        },
        slot.type);
  }

  /// Fills one value from text; false if `word` does not fit. Coordinates keep all their digits, whatever their type.
  bool parse(Size column, std::string_view word, Size row, Cloud& cloud) const {
    const auto assign = [&]<class T>(T& target) {
      const auto value = parse_number<T>(word);
      if (value) target = *value;
      return value.has_value();
    };
    const Slot& slot = slots_[column];
    if (slot.is_coordinate) return assign(cloud.points[row][slot.index]);
    return std::visit([&](auto& values) { return assign(values[row]); }, cloud.fields[slot.index].values);
  }

  /// Reads `count` binary records that have no gaps within or between them.
  Cloud read_packed(FileReader& reader, Size count) const {
    Cloud cloud = allocate(count);
    const Size block_rows = ceil_div(FileReader::block_bytes, record_bytes_);
    for (Size first_row = 0; first_row < count; first_row += block_rows) {
      const Size rows = std::min(block_rows, count - first_row);
      const char* bytes = reader.take(rows * record_bytes_).data();
      for (Size column = 0; column < std::ssize(slots_); ++column) {
        decode(column, bytes, record_bytes_, first_row, rows, cloud);
        bytes += byte_size(slots_[column].type);
      }
    }
    return cloud;
  }

 private:
  struct Slot {
    ScalarType type;
    bool is_coordinate;
    Size index;  ///< Of the axis or the field.
  };

  void add(const Slot& slot) {
    slots_.push_back(slot);
    record_bytes_ += byte_size(slot.type);
  }

  std::endian order_;
  std::vector<Slot> slots_;
  std::vector<Field> fields_;
  Size record_bytes_ = 0;
};

/// Removes the points that have a NaN or infinite coordinate, with their field values, and counts them.
inline void drop_non_finite(Cloud& cloud) {
  const auto is_finite = [](const Point<double>& p) {
    return std::isfinite(p[0]) && std::isfinite(p[1]) && std::isfinite(p[2]);
  };
  if (std::all_of(cloud.points.begin(), cloud.points.end(), is_finite)) return;

  const Size stored = cloud.size();
  const auto compact = [&](auto& column) {
    Size kept = 0;
    for (Size row = 0; row < stored; ++row) {
      if (is_finite(cloud.points[row])) column[kept++] = column[row];
    }
    column.resize(kept);
  };
  for (Field& field : cloud.fields) std::visit(compact, field.values);
  compact(cloud.points);
  cloud.dropped += stored - cloud.size();
}

}  // namespace mrc::detail
