#pragma once

#include <map>
#include <string>

#include "mrc/cloud/cloud.hpp"

namespace mrc::detail {

/// In lower case and without punctuation, since programs spell gps_time as GpsTime and "GPS time".
inline std::string loose_name(std::string_view name) {
  std::string loose;
  for (const char c : name) {
    if (c >= 'A' && c <= 'Z') {
      loose += static_cast<char>(c - 'A' + 'a');
    } else if (!std::string_view(" _-.:/()[]").contains(c)) {
      loose += c;
    }
  }
  return loose;
}

/// The field of that name, or else one that is spelt like it; null if there is none.
inline const Field* find_loosely(const Cloud& cloud, std::string_view name) {
  if (const Field* field = cloud.find_field(name)) return field;
  const auto found =
      std::ranges::find(cloud.fields, loose_name(name), [](const Field& f) { return loose_name(f.name); });
  return found == cloud.fields.end() ? nullptr : &*found;
}

/// Keeps field names distinct, by numbering the repeats, and clear of the coordinates' names.
class FieldNames {
 public:
  FieldNames() = default;
  explicit FieldNames(const Cloud& cloud) {
    for (const Field& field : cloud.fields) uses_.emplace(field.name, 1);
  }

  std::string claim(const std::string& name) {
    std::string unique = name;
    while (!uses_.emplace(unique, 1).second) unique = name + "_" + std::to_string(++uses_[name]);
    return unique;
  }

 private:
  std::map<std::string, Size> uses_{{"x", 1}, {"y", 1}, {"z", 1}};
};

}  // namespace mrc::detail
