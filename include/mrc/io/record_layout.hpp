#pragma once

#include <algorithm>
#include <bit>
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

  void add_coordinate(int axis, const ScalarType& type) { add({type, true, axis, record_bytes_}); }

  void add_field(std::string name, const ScalarType& type) {
    add({type, false, static_cast<Size>(fields_.size()), record_bytes_});
    fields_.push_back(
        {std::move(name),
         std::visit([](auto stored) -> Column { return std::vector<Loaded<decltype(stored)>>{}; }, type)});
  }

  /// Where the next value starts, and in the end the length of a record.
  Size record_bytes() const { return record_bytes_; }

  /// For records with gaps, or with several values in one byte.
  void move_to(Size byte) { record_bytes_ = byte; }

  /// Check `count` against the size of the file first.
  Cloud allocate(Size count) const {
    Cloud cloud{{}, fields_};
    resize(cloud, count);
    return cloud;
  }

  static void resize(Cloud& cloud, Size count) {
    cloud.points.resize(count);
    for (Field& field : cloud.fields) std::visit([&](auto& column) { column.resize(count); }, field.values);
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

  /// Fills `count` rows, from `first_row` on, with whole binary records.
  void decode_records(const char* bytes, Size first_row, Size count, Cloud& cloud) const {
    for (Size column = 0; column < std::ssize(slots_); ++column) {
      decode(column, bytes + slots_[column].start, record_bytes_, first_row, count, cloud);
    }
  }

  /// Reads `count` binary records that have no gaps between them.
  Cloud read_packed(FileReader& reader, Size count) const {
    Cloud cloud = allocate(count);
    const Size block_rows = ceil_div(FileReader::block_bytes, record_bytes_);
    for (Size first_row = 0; first_row < count; first_row += block_rows) {
      const Size rows = std::min(block_rows, count - first_row);
      decode_records(reader.take(rows * record_bytes_).data(), first_row, rows, cloud);
    }
    return cloud;
  }

 private:
  struct Slot {
    ScalarType type;
    bool is_coordinate;
    Size index;  ///< Of the axis or the field.
    Size start;  ///< Its first byte in a record.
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

}  // namespace mrc::detail
