#pragma once

// nlohmann-json casts any number to an integer, which is undefined for one out of range, so files are read through
// here.

#include <concepts>
#include <nlohmann/json.hpp>
#include <vector>

#include "mrc/core/config.hpp"
#include "mrc/core/error.hpp"

namespace mrc::detail {

/// Throws std::invalid_argument or nlohmann::json::exception.
template <class T>
T read_json(const nlohmann::json& json) {
  if constexpr (std::same_as<T, std::vector<Size>>) {
    T sizes;
    for (const nlohmann::json& size : json.get_ref<const nlohmann::json::array_t&>())
      sizes.push_back(read_json<Size>(size));
    return sizes;
  } else {
    if (std::integral<T> && json.is_number_float()) {
      const auto number = json.get<double>();
      require(number >= (std::unsigned_integral<T> ? 0 : -0x1p63) && number < 0x1p63, number, " is out of range");
    }
    return json.get<T>();
  }
}

/// A field that is absent, as in a file from before it was added, keeps its default.
template <class T>
void read_field(const nlohmann::json& json, const char* name, T& field) {
  const auto& fields = json.get_ref<const nlohmann::json::object_t&>();
  if (const auto found = fields.find(name); found != fields.end()) field = read_json<T>(found->second);
}

}  // namespace mrc::detail

#define MRC_READ_FIELD(field) mrc::detail::read_field(json, #field, value.field);
#define MRC_WRITE_FIELD(field) json[#field] = value.field;

/// Converts a struct to and from an object with these fields.
#define MRC_JSON_FIELDS(Type, ...)                                                                                    \
  inline void from_json(const nlohmann::json& json, Type& value) { NLOHMANN_JSON_PASTE(MRC_READ_FIELD, __VA_ARGS__) } \
  inline void to_json(nlohmann::json& json, const Type& value) { NLOHMANN_JSON_PASTE(MRC_WRITE_FIELD, __VA_ARGS__) }
