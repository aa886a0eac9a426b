#pragma once

#include <string_view>

#include "mrc/core/points.hpp"
#include "mrc/io/stream/file_reader.hpp"

// Rows of numbers between blanks, as PLY, PCD and the mesh formats have them.
namespace mrc::detail {

/// Removes the value of `name` from the start of `row`.
template <class T>
T take_value(const FileReader& reader, std::string_view& row, std::string_view name) {
  if constexpr (std::is_same_v<T, double>) {
    row = skip_blanks(row);
    const char *at = row.data(), *const end = at + row.size();
    if (double value = 0; take_short_decimal(at, end, value) && (at == end || is_blank(*at))) {
      row = {at, end};
      return value;
    }
  }
  const std::string_view word = take_word(row);
  if (const auto number = parse_number<T>(word)) return *number;
  if (word.empty()) reader.fail_on_line("the row ends without a value for ", excerpt(name));
  reader.fail_on_line(excerpt(word), " is not a valid value for ", excerpt(name),
                      word.contains(',') ? "; the format takes decimal points, and spaces between values" : "");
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
