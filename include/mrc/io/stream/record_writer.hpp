#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <ostream>
#include <span>
#include <variant>
#include <vector>

#include "mrc/cloud/cloud.hpp"
#include "mrc/io/stream/scalar.hpp"

namespace mrc::detail {

inline bool fits_float(double value) {
  if (!std::isfinite(value)) return true;
  return std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
}

/// Float where that loses nothing, because some tools read nothing else; double otherwise, as map coordinates need.
inline ScalarType coordinate_type(const std::vector<Point<double>>& points) {
  const auto fits = [](const Point<double>& p) { return fits_float(p[0]) && fits_float(p[1]) && fits_float(p[2]); };
  return std::ranges::all_of(points, fits) ? ScalarType{float{}} : ScalarType{double{}};
}

/// A field and the type that it takes in a file.
struct StoredField {
  const Column* values;
  ScalarType type = {};
  const Field* words = nullptr;  ///< For text: the field itself, if its words are written instead.
};

/// Writes `value(row)` as `type` for each of `count` rows, `stride` bytes apart.
template <class Value>
void encode_column(const ScalarType& type, const Value& value, Size count, Size stride, char* bytes) {
  const auto encode = [&]<class Stored>(Stored) {
    if constexpr (std::is_arithmetic_v<Stored>) {
      for (Size row = 0; row < count; ++row) store_little_endian(static_cast<Stored>(value(row)), bytes + row * stride);
    }
  };
  std::visit(encode, type);
}

inline ScalarType type_of(const Column& values) {
  return std::visit([]<class T>(const std::vector<T>&) -> ScalarType { return T{}; }, values);
}

inline void encode_field(const StoredField& field, Size first_row, Size count, Size stride, char* bytes) {
  if (field.type.index() == type_of(*field.values).index()) {
    const auto copy = [&](const auto& values) {
      const auto* const first = values.data() + first_row;
      char* const to = bytes;  // Locals, which the compiler knows that a stored byte cannot change.
      for (Size row = 0, rows = count, step = stride; row < rows; ++row)
        store_little_endian(first[row], to + row * step);
    };
    return std::visit(copy, *field.values);
  }
  // Through double, because a loop for every pair of types is slow to compile.
  const auto value = [&](Size row) { return value_at(*field.values, first_row + row); };
  encode_column(field.type, value, count, stride, bytes);
}

/// Writes one little-endian record for each point: x, y, z, then the fields. Stops once the stream has failed.
inline void write_records(std::ostream& stream, const std::vector<Point<double>>& points, const ScalarType& coordinates,
                          std::span<const StoredField> fields = {}) {
  constexpr Size block_bytes = Size{1} << 16;
  Size record_bytes = 3 * byte_size(coordinates);
  for (const StoredField& field : fields) record_bytes += byte_size(field.type);
  const Size block_rows = ceil_div(block_bytes, record_bytes);
  std::vector<char> block(block_rows * record_bytes);

  for (Size first_row = 0; first_row < std::ssize(points) && stream; first_row += block_rows) {
    const Size rows = std::min<Size>(block_rows, std::ssize(points) - first_row);
    char* bytes = block.data();
    for (int axis = 0; axis < 3; ++axis) {
      const auto value = [&](Size row) { return points[first_row + row][axis]; };
      encode_column(coordinates, value, rows, record_bytes, bytes);
      bytes += byte_size(coordinates);
    }
    for (const StoredField& field : fields) {
      encode_field(field, first_row, rows, record_bytes, bytes);
      bytes += byte_size(field.type);
    }
    stream.write(block.data(), rows * record_bytes);
  }
}

}  // namespace mrc::detail
