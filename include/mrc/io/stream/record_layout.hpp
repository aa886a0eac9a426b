#pragma once

#include <algorithm>
#include <bit>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "mrc/cloud/cloud.hpp"
#include "mrc/cloud/field_names.hpp"
#include "mrc/core/host_memory.hpp"
#include "mrc/io/stream/text_values.hpp"

namespace mrc::detail {

/// One value of a file's per-point record.
struct RecordValue {
  std::string name;  ///< Empty for padding.
  ScalarType type;
};

/// Says which coordinate or field each value of a file's per-point record is, and puts the values into a cloud.
class RecordLayout {
 public:
  /// The coordinates are the values named x, y and z, or else X, Y and Z. The others become fields.
  RecordLayout(const FileReader& reader, std::endian order, const std::vector<RecordValue>& values) : order_(order) {
    const std::array axes{find_axis(reader, values, 0), find_axis(reader, values, 1), find_axis(reader, values, 2)};
    FieldNames names;
    for (const RecordValue& value : values) {
      if (const auto axis = std::ranges::find(axes, &value); axis != axes.end()) {
        add({value.type, true, axis - axes.begin(), record_bytes_});
      } else if (value.name.empty()) {
        record_bytes_ += byte_size(value.type);
      } else {
        add_field(names.claim(value.name), value.type);
      }
    }
  }

  /// For coordinates that count steps on a grid.
  void place_on_grid(const Point<double>& scale, const Point<double>& offset) { grid_ = {scale, offset}; }

  void add_field(std::string name, const ScalarType& type) {
    add({type, false, static_cast<Size>(fields_.size()), record_bytes_});
    fields_.push_back(
        {std::move(name),
         std::visit([](auto stored) -> Column { return std::vector<Loaded<decltype(stored)>>{}; }, type)});
  }

  /// Makes the last field, which is a byte, only some of that byte's bits.
  void narrow_to_bits(int first_bit, int bits) {
    slots_.back().shift = first_bit;
    slots_.back().mask = (1 << bits) - 1;
  }

  bool has_float_coordinates() const {
    return std::ranges::all_of(
        slots_, [](const Slot& slot) { return !slot.is_coordinate || std::holds_alternative<float>(slot.type); });
  }

  /// Where the next value starts, and in the end the length of a record.
  Size record_bytes() const { return record_bytes_; }

  /// For records with several values in one byte.
  void move_to(Size byte) { record_bytes_ = byte; }

  /// Check `count` against the size of the file first.
  Cloud allocate(Size count) const {
    Cloud cloud = reserve(count);
    cloud.resize(count);
    return cloud;
  }

  Cloud reserve(Size count) const {
    Cloud cloud{{}, fields_};
    reserve_large(cloud.points, count);
    for (Field& field : cloud.fields) std::visit([&](auto& column) { reserve_large(column, count); }, field.values);
    return cloud;
  }

  /// Fills `count` rows of one column, from `first_row` on, with binary values that lie `stride` bytes apart.
  void decode(Size column, const char* bytes, Size stride, Size first_row, Size count, Cloud& cloud) const {
    std::string swapped;  // Holds a single value without allocating.
    if (order_ != std::endian::native) {
      const Size size = byte_size(slots_[column].type);
      swapped.resize(count * size);
      for (Size row = 0; row < count; ++row)
        std::reverse_copy(bytes + row * stride, bytes + row * stride + size, &swapped[row * size]);
      bytes = swapped.data();
      stride = size;
    }
    const auto gather = [&]<class Stored>(Stored) {
      const Slot slot = slots_[column];  // Copies, which the compiler knows that a stored byte cannot change.
      const auto value = [=](Size row) { return load_scalar<Stored>(bytes + row * stride, std::endian::native); };
      if (slot.is_coordinate) {
        Point<double>* const to = cloud.points.data() + first_row;
        for (Size row = 0, rows = count; row < rows; ++row) to[row][slot.index] = value(row);
        return;
      }
      auto* const to = std::get<std::vector<Loaded<Stored>>>(cloud.fields[slot.index].values).data() + first_row;
      for (Size row = 0, rows = count; row < rows; ++row) {
        if constexpr (std::is_same_v<Stored, std::uint8_t>) {
          to[row] = value(row) >> slot.shift & slot.mask;
        } else {
          to[row] = value(row);
        }
      }
    };
    std::visit(gather, slots_[column].type);
  }

  /// Fills one value from the start of `text`. Coordinates keep all their digits, whatever their type.
  void parse(const FileReader& reader, std::string_view& text, Size column, Size row, Cloud& cloud) const {
    const Slot& slot = slots_[column];
    if (slot.is_coordinate) {
      cloud.points[row][slot.index] = take_value<double>(reader, text, {&"xyz"[slot.index], 1});
      return;
    }
    Field& field = cloud.fields[slot.index];
    std::visit([&]<class T>(std::vector<T>& values) { values[row] = take_value<T>(reader, text, field.name); },
               field.values);
  }

  /// Appends `count` whole binary records.
  void append_records(const char* bytes, Size count, Cloud& cloud) const {
    const Size first_row = cloud.size();
    cloud.resize(first_row + count);
    for (Size column = 0; column < std::ssize(slots_); ++column) {
      decode(column, bytes + slots_[column].start, record_bytes_, first_row, count, cloud);
    }
    if (!grid_) return;
    const auto [scale, offset] = *grid_;
    for (Point<double>& point : std::span(cloud.points).last(count))
      point = {point[0] * scale[0] + offset[0], point[1] * scale[1] + offset[1], point[2] * scale[2] + offset[2]};
  }

  /// So many records are decoded at a time, column by column, while they are in the cache.
  Size block_rows() const { return ceil_div(FileReader::block_bytes / 2, record_bytes_); }

  /// Reads `count` binary records that have no gaps between them.
  Cloud read_packed(FileReader& reader, Size count) const {
    Cloud cloud = reserve(count);
    while (cloud.size() < count) {
      const Size rows = std::min(block_rows(), count - cloud.size());
      append_records(reader.take_bytes(rows * record_bytes_), rows, cloud);
    }
    return cloud;
  }

 private:
  struct Slot {
    ScalarType type;
    bool is_coordinate;
    Size index;                  ///< Of the axis or the field.
    Size start;                  ///< Its first byte in a record.
    int shift = 0, mask = 0xFF;  ///< For a value that is a byte.
  };

  static const RecordValue* find_axis(const FileReader& reader, const std::vector<RecordValue>& values, int axis) {
    for (const char* names : {"xyz", "XYZ"}) {
      const auto found = std::ranges::find(values, std::string(1, names[axis]), &RecordValue::name);
      if (found != values.end()) return &*found;
    }
    reader.fail("the points have no property '", "xyz"[axis], "'");
  }

  void add(const Slot& slot) {
    slots_.push_back(slot);
    record_bytes_ += byte_size(slot.type);
  }

  std::endian order_;
  std::optional<std::array<Point<double>, 2>> grid_;
  std::vector<Slot> slots_;
  std::vector<Field> fields_;
  Size record_bytes_ = 0;
};

}  // namespace mrc::detail
