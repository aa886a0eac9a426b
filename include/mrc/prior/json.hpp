#pragma once

// Files are read through here, since nlohmann-json casts any number to an integer, which is undefined for one out of
// range. Its general conversions are also slow to compile.

#include <array>
#include <concepts>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "mrc/core/error.hpp"

// Each of these throws std::invalid_argument or nlohmann::json::exception.
namespace mrc::detail {

inline const nlohmann::json::object_t& members(const nlohmann::json& json) {
  return json.get_ref<const nlohmann::json::object_t&>();
}

/// Null if the object has none of that name.
MRC_NOINLINE inline const nlohmann::json* find_member(const nlohmann::json& json, const char* name) {
  const auto found = members(json).find(name);
  return found == members(json).end() ? nullptr : &found->second;
}

/// Whether `list_members(value, visit)` names its members, which makes it an object in JSON.
template <class T>
concept HasNamedMembers = requires(T& value) { list_members(value, nullptr); };

/// A field that is absent, as in a file from before it was added, keeps its default.
void read_field(const nlohmann::json& json, const char* name, auto& field);

template <class T>
MRC_NOINLINE void read_json(const nlohmann::json& json, T& value) {
  if constexpr (std::same_as<T, std::string> || std::same_as<T, bool>) {
    value = json.get_ref<const T&>();
  } else if constexpr (std::same_as<T, std::vector<Size>> || std::same_as<T, std::array<double, 3>>) {
    const auto& items = json.get_ref<const nlohmann::json::array_t&>();
    if constexpr (std::same_as<T, std::vector<Size>>) value = T(items.size());
    require(items.size() == value.size(), "expected ", value.size(), " values, got ", items.size());
    for (std::size_t i = 0; i < items.size(); ++i) read_json(items[i], value[i]);
  } else if constexpr (HasNamedMembers<T>) {
    list_members(value, [&](auto... each) { (read_field(json, each.name, each.value), ...); });
  } else {
    if (std::integral<T> && json.is_number_float()) {
      const double number = json.get_ref<const double&>();
      require(number >= (std::unsigned_integral<T> ? 0 : -0x1p63) && number < 0x1p63, number, " is out of range");
    }
    json.get_to(value);
  }
}

void read_field(const nlohmann::json& json, const char* name, auto& field) {
  if (const nlohmann::json* found = find_member(json, name)) read_json(*found, field);
}

}  // namespace mrc::detail
