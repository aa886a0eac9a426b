#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mrc/io/table/cells.hpp"

namespace mrc::detail {

/// What the columns of delimited text hold.
struct TableHeader {
  std::vector<std::string> names;        ///< Empty for a column without one.
  std::array<Size, 3> axes{-1, -1, -1};  ///< The columns of x, y and z; -1 for one that is missing.
  bool is_comment = false;
};

/// "x (m)", "x[mm]" and "x_m" all give "x".
inline std::string_view without_unit(std::string_view name) {
  name = trim_blanks(name.substr(0, name.find_first_of("([")));
  for (const std::string_view unit : {"_m", "_cm", "_mm"}) {
    if (name.ends_with(unit)) name.remove_suffix(unit.size());
  }
  return name;
}

/// -1 if no column has a name of that axis.
inline Size find_axis_column(const std::vector<std::string>& names, int axis) {
  constexpr std::array<std::string_view, 3> known{"x easting east points:0", "y northing north points:1",
                                                  "z elevation height altitude points:2"};
  std::string_view rest = known[axis];
  for (auto word = take_word(rest); !word.empty(); word = take_word(rest)) {
    for (Size column = 0; column < std::ssize(names); ++column) {
      if (without_unit(names[column]) == word) return column;
    }
  }
  return -1;
}

inline void spell_out_colours(std::vector<std::string>& names) {
  const auto find = [&](const char* name) { return std::ranges::find(names, name); };
  if (find("r") == names.end() || find("g") == names.end() || find("b") == names.end()) return;
  *find("r") = "red";
  *find("g") = "green";
  *find("b") = "blue";
}

/// Nothing unless the line, which may be a comment, names the first `needed` axes.
inline std::optional<TableHeader> parse_table_header(std::string_view line, int needed) {
  TableHeader header;
  header.is_comment = is_table_comment(line);
  if (header.is_comment) {
    line.remove_prefix(std::min(line.find_first_not_of("#/% \t"), line.size()));
    if (const std::size_t label = line.find(": "); label != std::string_view::npos) line.remove_prefix(label + 2);
  }
  Cells cells;
  for (const char separator : std::string_view(";\t|, ")) {
    split_cells(line, separator, cells);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    header.names.clear();
    for (const std::string_view cell : cells) header.names.push_back(lower_case(cell));
    for (int axis = 0; axis < 3; ++axis) header.axes[axis] = find_axis_column(header.names, axis);
    if (std::count(header.axes.begin(), header.axes.begin() + needed, -1) > 0) continue;
    spell_out_colours(header.names);
    return header;
  }
  return std::nullopt;
}

/// The columns that PTS fixes for rows of that many values.
inline std::vector<std::string> pts_column_names(std::size_t columns) {
  if (columns == 4) return {"x", "y", "z", "intensity"};
  if (columns == 6) return {"x", "y", "z", "red", "green", "blue"};
  if (columns == 7) return {"x", "y", "z", "intensity", "red", "green", "blue"};
  return std::vector<std::string>(columns);
}

}  // namespace mrc::detail
