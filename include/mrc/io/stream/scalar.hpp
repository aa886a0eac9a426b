#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>
#include <variant>

#include "mrc/core/config.hpp"

// Numbers as binary files store them.
namespace mrc::detail {

/// nvcc refuses a list of anything that holds a _Float16 itself.
struct Float16 {
  std::uint16_t bits = 0;

  explicit operator float() const { return static_cast<float>(std::bit_cast<_Float16>(bits)); }
};

/// A type chosen at run time. Only the alternative matters, never its value.
using ScalarType = std::variant<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
                                std::int64_t, std::uint64_t, Float16, float, double>;

/// What a format calls each alternative of ScalarType.
using ScalarNames = std::array<std::string_view, std::variant_size_v<ScalarType>>;

/// A kind and a size in bytes, as in NPY and PCD.
inline constexpr ScalarNames scalar_codes{"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"};

template <std::size_t First = 0>
std::optional<ScalarType> find_scalar_type(const ScalarNames& names, std::string_view name) {
  if (!name.empty() && names[First] == name) return ScalarType(std::in_place_index<First>);
  if constexpr (First + 1 < std::variant_size_v<ScalarType>) return find_scalar_type<First + 1>(names, name);
  return std::nullopt;
}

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
  if (order != std::endian::native) std::ranges::reverse(bytes);
  return static_cast<Loaded<Stored>>(std::bit_cast<Stored>(bytes));
}

inline double load_number(const ScalarType& type, const char* source, std::endian order) {
  return std::visit([&]<class Stored>(Stored) -> double { return load_scalar<Stored>(source, order); }, type);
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
