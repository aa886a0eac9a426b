#pragma once

#include <string>
#include <string_view>

#include "mrc/core/error.hpp"

// The text in a header that says that mrc wrote the file. Some programs carry it over when they save a file again, so
// it states the number of points and their size, and stops being true when points are removed or fields added.
namespace mrc::detail {

inline std::string mark(Size points, Size point_bytes) { return join("mrc ", version, ' ', points, 'x', point_bytes); }

inline bool starts_as_mark(std::string_view text) {
  return text.starts_with("mrc ") && text.find_first_of("0123456789") == 4;
}

inline bool is_mark(std::string_view text, Size points, Size point_bytes) {
  return starts_as_mark(text) && text.ends_with(join(' ', points, 'x', point_bytes));
}

}  // namespace mrc::detail
