#pragma once

// A scan's fields and their values, as a user names them.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "mrc/cloud/cloud.hpp"
#include "mrc/io/stream/text.hpp"

namespace mrc::detail {

inline const Field* find_field_in_any_case(const Cloud& cloud, const std::string& name) {
  if (const Field* exact = cloud.find_field(name)) return exact;
  const auto plain = [](const std::string& text) { return without_blanks(lower_case(text)); };
  const auto found =
      std::ranges::find(cloud.fields, plain(name), [&](const Field& field) { return plain(field.name); });
  return found == cloud.fields.end() ? nullptr : &*found;
}

inline const Field& needed_field(const Cloud& cloud, const std::string& name) {
  if (const Field* field = find_field_in_any_case(cloud, name)) return *field;
  std::string names;
  for (const Field& field : cloud.fields) names += (names.empty() ? "" : ", ") + excerpt(field.name);
  throw Error(join("it has no field ", excerpt(name), "; ",
                   names.empty() ? "it has only coordinates" : "its fields are " + names));
}

/// The number that the field stores for a value that a user typed.
inline double stored_value(const Field& field, const std::string& value) {
  if (!field.words.empty()) return static_cast<double>(std::ranges::find(field.words, value) - field.words.begin() + 1);
  const auto number = parse_number<double>(value);
  if (!number || !std::isfinite(*number))
    throw Error(join("the field ", excerpt(field.name), " holds numbers, not ", excerpt(value)));
  return std::holds_alternative<std::vector<float>>(field.values) ? static_cast<float>(*number) : *number;
}

/// Segmenters mark what is no plant by 0, a negative number, or, as lidR does, the largest number.
inline bool means_no_plant(double label) {
  constexpr double nearly_largest_float = 1e38;
  return label <= 0 || label == std::numeric_limits<std::int32_t>::max() || label > nearly_largest_float;
}

}  // namespace mrc::detail
