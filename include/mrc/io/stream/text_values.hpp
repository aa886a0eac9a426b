#pragma once

#include <string_view>

#include "mrc/core/points.hpp"
#include "mrc/io/stream/file_reader.hpp"

// Rows of numbers between blanks, as PLY, PCD and the mesh formats have them.
namespace mrc::detail {

/// The slow way of take_value, for the rarer spellings of a number and for errors.
template <class T>
MRC_NOINLINE T take_any_value(const FileReader& reader, std::string_view& row, std::string_view name) {
  const std::string_view word = take_word(row);
  if (const auto number = parse_number<T>(word)) return *number;
  if (word.empty()) reader.fail_on_line("the row ends without a value for ", excerpt(name));
  reader.fail_on_line(excerpt(word), " is not a valid value for ", excerpt(name),
                      word.contains(',') ? "; the format takes decimal points, and spaces between values" : "");
}

/// Removes the value of `name` from the start of `row`.
template <class T>
MRC_INLINE T take_value(const FileReader& reader, std::string_view& row, std::string_view name) {
  row = skip_blanks(row);
  const char *at = row.data(), *const end = at + row.size();
  T value{};
  if (!take_number(at, end, value) || (at != end && !is_blank(*at))) return take_any_value<T>(reader, row, name);
  row = {at, end};
  return value;
}

inline Point<double> take_point(const FileReader& reader, std::string_view& row) {
  return {take_value<double>(reader, row, "x"), take_value<double>(reader, row, "y"),
          take_value<double>(reader, row, "z")};
}

inline void check_row_end(const FileReader& reader, std::string_view rest) {
  rest = skip_blanks(rest);
  if (!rest.empty()) reader.fail_on_line("the row has more values than the header names: ", excerpt(rest));
}

}  // namespace mrc::detail
