#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mrc/cloud/field_names.hpp"
#include "mrc/io/stream/text.hpp"

// Which columns of a table or an array are the coordinates, and in what unit.
namespace mrc::detail {

inline constexpr const char* columns_advice = "name all the columns, as in --columns id,x,y,z";

/// "x (mm)", "x[mm]" and "x_mm" all give "x" and "mm".
struct NameAndUnit {
  explicit NameAndUnit(std::string_view text) {
    const std::size_t bracket = std::min(text.find_first_of("(["), text.size());
    const std::size_t suffix = std::min(text.find_last_of("_ /"), text.size());
    const std::size_t end = bracket == text.size() && metres_in(text.substr(suffix)) ? suffix : bracket;
    name = loose_name(text.substr(0, end));
    metres = metres_in(text.substr(end));
  }

  /// Zero for degrees, and nothing for text that is no unit.
  static std::optional<double> metres_in(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, double>, 7> units{{{"m meter meters metre metres", 1},
                                                                        {"cm", 0.01},
                                                                        {"mm", 0.001},
                                                                        {"km", 1000},
                                                                        {"ft feet", 0.3048},
                                                                        {"inch inches", 0.0254},
                                                                        {"deg degree degrees \xC2\xB0", 0}}};
    const std::string unit = loose_name(text);
    for (auto [spellings, metres] : units) {
      while (!spellings.empty()) {
        if (take_word(spellings) == unit) return metres;
      }
    }
    return std::nullopt;
  }

  std::string name;  ///< As loose_name gives it.
  std::optional<double> metres;
};

/// The columns of x, y and z; -1 for one that no name stands for.
inline std::array<Size, 3> find_axes(const std::vector<std::string>& names) {
  // A star is the axis's letter, and a hash its number.
  constexpr std::string_view patterns =
      "* *1 points# point# pointsmxyz# xyz# position# pos* position* point* coord* *pos *coord *coordinate";
  constexpr std::array<std::string_view, 3> words{"easting east", "northing north", "elevation height altitude"};
  std::vector<std::string> bare;
  bare.reserve(names.size());
  for (const std::string& name : names) bare.push_back(NameAndUnit(name).name);
  std::array<Size, 3> axes{-1, -1, -1};
  for (int axis = 0; axis < 3; ++axis) {
    for (std::string_view rest : {patterns, words[axis]}) {
      while (!rest.empty() && axes[axis] < 0) {
        std::string name(take_word(rest));
        std::ranges::replace(name, '*', "xyz"[axis]);
        std::ranges::replace(name, '#', "012"[axis]);
        if (const auto found = std::ranges::find(bare, name); found != bare.end()) axes[axis] = found - bare.begin();
      }
    }
  }
  return axes;
}

inline bool names_degrees(const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [](const std::string& text) {
    return std::ranges::contains(std::array<std::string_view, 5>{"lon", "long", "lng", "longitude", "latitude"},
                                 NameAndUnit(text).name);
  });
}

/// What pandas and R put over the row names.
inline bool is_index_name(std::string_view name) {
  const std::string lower = lower_case(name);
  return lower.empty() || lower == "index" || lower.starts_with("unnamed");
}

/// Whether the names are one word with rising numbers, as in V1 V2 V3, which programs give columns that have none.
inline bool are_numbered(std::span<const std::string> names) {
  if (names.size() < 2) return false;
  const std::string_view first = names.front();
  const std::string_view word = first.substr(0, first.find_first_of("0123456789"));
  auto number = parse_exactly<int>(first.substr(word.size()));
  if (!number || *number > 1) return false;
  return std::ranges::all_of(
      names, [&](const std::string& name) { return name == std::string(word) + std::to_string((*number)++); });
}

inline constexpr const char* unclear_first_column =
    "the first column has only whole numbers, so it could be x or an id; ";

enum class FirstColumn { coordinate, row_number, unclear };

/// What the first of several columns of numbers without names is. `rows` are the early values of the first four.
inline FirstColumn judge_first_column(const std::vector<std::array<double, 4>>& rows, int needed_axes) {
  constexpr Size few_rows = 3, enough_rows = 16;
  const auto has_fractions = [&](int column) {
    return std::ranges::any_of(rows,
                               [&](const auto& row) { return std::abs(row[column] - std::trunc(row[column])) > 0; });
  };
  const auto always = [&](int column, auto holds) {
    const auto breaks = [&](const auto& row, const auto& next) { return !holds(next[column] - row[column]); };
    return std::ranges::adjacent_find(rows, breaks) == rows.end();
  };
  const auto is_constant = [&](int column) { return always(column, [](double step) { return step == 0; }); };
  if (rows.size() < 2 || has_fractions(0)) return FirstColumn::coordinate;
  const bool counts = always(0, [](double step) { return step == 1; });
  const bool is_only_whole = has_fractions(1) && has_fractions(2) && (needed_axes == 2 || has_fractions(3));
  // Plants do stand a metre apart, so on a map counting proves nothing.
  if (needed_axes == 2)
    return is_only_whole || (counts && !is_constant(2)) ? FirstColumn::unclear : FirstColumn::coordinate;
  if (counts && is_only_whole && std::ssize(rows) >= few_rows) return FirstColumn::row_number;
  if (std::ssize(rows) < enough_rows) return FirstColumn::coordinate;
  if (counts && !is_constant(1)) return FirstColumn::row_number;  // Along a line of a raster, x counts and y stays.
  return is_only_whole || always(0, [](double step) { return step > 0; }) ? FirstColumn::unclear
                                                                          : FirstColumn::coordinate;
}

}  // namespace mrc::detail
