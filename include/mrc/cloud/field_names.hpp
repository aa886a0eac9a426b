#pragma once

#include <map>
#include <string>

#include "mrc/core/config.hpp"

namespace mrc::detail {

/// Keeps field names distinct, by numbering the repeats, and clear of the coordinates' names.
class FieldNames {
 public:
  std::string claim(const std::string& name) {
    std::string unique = name;
    while (!uses_.emplace(unique, 1).second) unique = name + "_" + std::to_string(++uses_[name]);
    return unique;
  }

 private:
  std::map<std::string, Size> uses_{{"x", 1}, {"y", 1}, {"z", 1}};
};

}  // namespace mrc::detail
