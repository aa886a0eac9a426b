#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mrc/io/table/axes.hpp"
#include "mrc/io/table/cells.hpp"

namespace mrc::detail {

/// What the columns of delimited text hold.
struct TableHeader {
  std::vector<std::string> names;        ///< Empty for a column without one.
  std::array<Size, 3> axes{-1, -1, -1};  ///< The columns of x, y and z; -1 for one that is missing.
  char separator = ' ';
  bool is_comment = false;
  bool is_open = false;  ///< A list of any length follows the named columns, as COLMAP's TRACK[] does.

  bool has_axes(int needed) const { return std::count(axes.begin(), axes.begin() + needed, -1) == 0; }
};

inline void spell_out_colours(std::vector<std::string>& names) {
  const auto find = [&](const char* name) { return std::ranges::find(names, name); };
  if (find("r") == names.end() || find("g") == names.end() || find("b") == names.end()) return;
  *find("r") = "red";
  *find("g") = "green";
  *find("b") = "blue";
}

inline TableHeader header_of_names(const auto& cells) {
  TableHeader header;
  for (const std::string_view cell : cells) header.names.push_back(lower_case(cell));
  header.axes = find_axes(header.names);
  spell_out_colours(header.names);
  return header;
}

/// Takes the line, which may be a comment, for names.
inline TableHeader header_of_line(std::string_view line, char separator) {
  const bool is_comment = is_table_comment(line);
  if (is_comment) {
    line.remove_prefix(std::min(line.find_first_not_of("#/% \t"), line.size()));
    if (const std::size_t label = line.find(": "); label != std::string_view::npos) line.remove_prefix(label + 2);
  }
  Cells cells;
  split_cells(line, separator, cells);
  const auto list = std::ranges::find_if(cells, [](std::string_view cell) { return cell.contains("[]"); });
  const bool is_open = is_comment && list != cells.end();
  if (is_open) cells.erase(list, cells.end());
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  TableHeader header = header_of_names(cells);
  header.separator = separator;
  header.is_comment = is_comment;
  header.is_open = is_open;
  return header;
}

/// Nothing unless the line names the first `needed` axes.
inline std::optional<TableHeader> parse_table_header(std::string_view line, int needed) {
  for (const char separator : std::string_view(";\t|, ")) {
    if (TableHeader header = header_of_line(line, separator); header.has_axes(needed)) return header;
  }
  return std::nullopt;
}

/// Whether words read as a title or a remark, and not as the names of columns.
inline bool is_prose(const std::vector<std::string>& words) {
  constexpr std::array<std::string_view, 11> fillers{"are", "at", "by", "for", "from", "in",
                                                     "is",  "of", "on", "the", "with"};
  return std::ranges::any_of(words, [&](const std::string& word) {
    return std::ranges::contains(fillers, word) || parse_cell(word) || word.ends_with(':');
  });
}

/// The columns that PTS fixes for rows of that many values.
inline std::vector<std::string> pts_column_names(std::size_t columns) {
  if (columns == 4) return {"x", "y", "z", "intensity"};
  if (columns == 6) return {"x", "y", "z", "red", "green", "blue"};
  if (columns == 7) return {"x", "y", "z", "intensity", "red", "green", "blue"};
  return std::vector<std::string>(columns);
}

}  // namespace mrc::detail
