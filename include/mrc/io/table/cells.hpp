#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mrc/io/stream/limits.hpp"
#include "mrc/io/stream/text.hpp"

// The cells of one line of delimited text.
namespace mrc::detail {

using Cells = std::vector<std::string_view>;

/// In the order in which they are tried: the comma is last because it is also a decimal mark.
inline constexpr std::string_view table_separators = ";\t| ,";

/// Trims the cells. A space stands for any run of blanks. Stops one cell past the limit on columns.
inline void split_keeping_quotes(std::string_view line, char separator, Cells& cells) {
  const auto separates = [&](char c) { return separator == ' ' ? is_blank(c) : c == separator; };
  cells.clear();
  if (separator == ' ') line = trim_blanks(line);
  while (std::ssize(cells) <= most_columns) {
    while (!line.empty() && is_blank(line.front()) && (separator == ' ' || line.front() != separator))
      line.remove_prefix(1);
    std::size_t end = 0;
    while (end < line.size() && line[end] == '"') end = std::min(line.find('"', end + 1), line.size() - 1) + 1;
    while (end < line.size() && !separates(line[end])) ++end;
    cells.push_back(trim_blanks(line.substr(0, end)));
    if (end == line.size()) return;
    line.remove_prefix(end + 1);
  }
}

inline bool is_quoted(std::string_view cell) { return cell.size() >= 2 && cell.front() == '"' && cell.back() == '"'; }

inline void split_cells(std::string_view line, char separator, Cells& cells) {
  split_keeping_quotes(line, separator, cells);
  for (std::string_view& cell : cells) {
    if (is_quoted(cell)) cell = trim_blanks(cell.substr(1, cell.size() - 2));
  }
}

/// Whether a quoted cell goes on in the next line. A lone quote inside a cell, as in 5", opens nothing.
inline bool ends_in_quotes(std::string_view line, char separator) {
  if (std::ranges::count(line, '"') % 2 == 0) return false;
  Cells cells;
  split_keeping_quotes(line, separator, cells);
  return cells.back().starts_with('"');
}

/// Whether a spreadsheet would run a cell with this text, once any apostrophes that guard it are gone.
inline bool is_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  return text.find_first_of("=+-@\t\r") == 0;
}

inline bool needs_quotes(std::string_view text) {
  return text.empty() || is_formula(text) || text.find_first_of(",;\t\r\n\"") != std::string_view::npos;
}

/// Text in quotes, and behind an apostrophe if a spreadsheet would run it.
inline std::string cell_of_word(std::string_view word) {
  std::string cell = is_formula(word) ? "\"'" : "\"";
  for (const char c : word) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

/// The reverse, for a cell whose outer quotes are off.
inline std::string word_of_cell(std::string_view cell) {
  std::string word;
  for (std::size_t i = cell.starts_with('\'') && is_formula(cell) ? 1 : 0; i < cell.size(); ++i) {
    word += cell[i];
    if (cell.substr(i, 2) == "\"\"") ++i;
  }
  return word;
}

/// A number with a decimal point or a decimal comma.
inline std::optional<double> parse_cell(std::string_view cell) {
  if (const auto value = parse_number<double>(cell)) return value;
  constexpr std::string_view minus_sign = "\xE2\x88\x92";  // Nordic locales print it.
  if (cell.starts_with(minus_sign) && cell.find_first_of("0123456789") == minus_sign.size())
    return parse_cell(cell.substr(minus_sign.size())).transform(std::negate());
  const std::size_t comma = cell.find(',');
  if (comma == std::string_view::npos || comma + 1 == cell.size()) return std::nullopt;
  std::string with_point(cell);
  with_point[comma] = '.';
  return parse_number<double>(with_point);
}

/// What splitting "1.5, 2" at its space leaves.
inline bool is_number_before_comma(std::string_view cell) {
  return cell.ends_with(',') && parse_number<double>(cell.substr(0, cell.size() - 1));
}

inline bool starts_with_spreadsheet_error(std::string_view text) {
  constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

inline bool is_missing_value(std::string_view cell) {
  const std::string word = lower_case(cell);
  return word.empty() || word == "na" || word == "n/a" || word == "null" || starts_with_spreadsheet_error(cell);
}

inline bool is_number_or_missing(std::string_view cell) { return parse_cell(cell) || is_missing_value(cell); }

/// The number of cells up to the last that is not empty.
inline Size filled_width(const Cells& cells) {
  Size width = std::ssize(cells);
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

/// Whether the comma of a number such as 12,345 could set off thousands.
inline bool may_group_thousands(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number.size() == comma + 4 && number.front() != '0';
}

/// A number as East Asian keyboards type it, in the full-width forms of ASCII that start at U+FF01.
inline bool is_full_width_number(std::string_view cell) {
  std::string narrow(cell);
  for (auto at = narrow.find("\xEF\xBC"); at < narrow.size(); at = narrow.find("\xEF\xBC", at + 1))
    narrow.replace(at, 3, 1, static_cast<char>(narrow[at + 2] - '\x81' + '!'));
  return narrow != cell && parse_cell(narrow);
}

inline bool is_table_comment(std::string_view line) {
  line = skip_blanks(line);
  return (line.starts_with('#') && !starts_with_spreadsheet_error(line)) || line.starts_with("//") ||
         line.starts_with('%');
}

}  // namespace mrc::detail
