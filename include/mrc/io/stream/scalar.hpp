#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <variant>

#include "mrc/core/config.hpp"

// Numbers as binary files store them.
namespace mrc::detail {

struct Float16 {
  std::uint16_t bits = 0;

  explicit operator float() const {
    const int exponent = (bits >> 10) & 31;
    const auto fraction = static_cast<float>(bits & 1023);
    float magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 31) {
      magnitude = fraction == 0 ? std::numeric_limits<float>::infinity() : std::numeric_limits<float>::quiet_NaN();
    }
    return (bits >> 15) != 0 ? -magnitude : magnitude;
  }
};

/// A type chosen at run time. Only the alternative matters, never its value.
using ScalarType = std::variant<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
                                std::int64_t, std::uint64_t, Float16, float, double>;

/// The type that holds a stored value in memory, exactly.
template <class Stored>
using Loaded = std::conditional_t<std::is_same_v<Stored, Float16>, float, Stored>;

inline Size byte_size(const ScalarType& type) {
  return std::visit([](auto stored) { return static_cast<Size>(sizeof(stored)); }, type);
}

template <class Stored>
Loaded<Stored> load_scalar(const char* source, std::endian order) {
  std::array<char, sizeof(Stored)> bytes;
  std::memcpy(bytes.data(), source, bytes.size());
  if (order != std::endian::native) std::reverse(bytes.begin(), bytes.end());
  return static_cast<Loaded<Stored>>(std::bit_cast<Stored>(bytes));
}

template <class T>
T load_little_endian(const char* source) {
  return load_scalar<T>(source, std::endian::little);
}

template <class T>
void store_little_endian(T value, char* target) {
  std::memcpy(target, &value, sizeof(T));
  if constexpr (std::endian::native != std::endian::little) std::reverse(target, target + sizeof(T));
}

}  // namespace mrc::detail
