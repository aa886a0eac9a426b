#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "mrc/core/config.hpp"

namespace mrc {

/// One value for each point, in the type that the file stored.
using Column =
    std::variant<std::vector<std::int8_t>, std::vector<std::uint8_t>, std::vector<std::int16_t>,
                 std::vector<std::uint16_t>, std::vector<std::int32_t>, std::vector<std::uint32_t>,
                 std::vector<std::int64_t>, std::vector<std::uint64_t>, std::vector<float>, std::vector<double>>;

namespace detail {

inline double value_at(const Column& values, Size row) {
  return std::visit([row](const auto& column) { return static_cast<double>(column[row]); }, values);
}

}  // namespace detail

/// A named scalar for each point: one colour channel, an intensity, a label, one component of a normal.
struct Field {
  std::string name;
  Column values;
  std::vector<std::string> words = {};  ///< Of a column of text: the value 1 stands for the first, and so on.

  Size size() const {
    return std::visit([](const auto& column) { return static_cast<Size>(column.size()); }, values);
  }

  /// Exact for everything but 64-bit integers above 2^53.
  double operator[](Size row) const { return detail::value_at(values, row); }

  /// Null if the value in that row stands for no word.
  const std::string* word(Size row) const {
    const double number = (*this)[row];
    return number >= 1 && number <= static_cast<double>(words.size()) ? &words[static_cast<Size>(number) - 1] : nullptr;
  }

  bool operator==(const Field&) const = default;
};

}  // namespace mrc
