#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "mrc/io/stream/coordinates.hpp"
#include "mrc/io/table/preamble.hpp"

namespace mrc::detail {

/// Settles what each column of delimited text holds, from the lines above the rows and from the early rows.
class TableLayout {
 public:
  TableLayout(const FileReader& reader, const TablePreamble& preamble)
      : reader_(reader), preamble_(preamble), width_(filled_width(preamble.cells)) {
    if (preamble.given) {
      header = *preamble.given;
    } else if (!preamble.header || !accept_header(*preamble.header)) {
      assume_header();
    }
    settle_units();
  }

  TableHeader header;
  Point<double> factors{1, 1, 1};  ///< These bring each axis to the unit of x.
  std::vector<Size> margins;       ///< Empty columns that were passed over in assuming the coordinates.

 private:
  const char* advice() const {
    return preamble_.kind == TextKind::map ? "add a header that names x and y" : columns_advice;
  }

  /// R's write.table has no name for the column of row names, which are whole numbers.
  bool lacks_index_name(const TableHeader& found) const {
    if (found.is_comment || std::ssize(found.names) != width_ - 1) return false;
    const auto rows = preamble_.sample<1>({0}, [](const auto& row) { return row[0] != std::trunc(row[0]); });
    const bool has_own_names = !is_number_or_missing(preamble_.cells.front());
    const auto is_not_rising = [](const auto& row, const auto& next) {
      return next[0] <= row[0] || next[0] != std::trunc(next[0]);
    };
    return has_own_names || preamble_.starts_with_quote() ||
           (rows.size() > 2 && std::ranges::adjacent_find(rows, is_not_rising) == rows.end());
  }

  /// False for a comment that only mentions the axes.
  bool accept_header(const TableHeader& found) {
    header = found;
    if (lacks_index_name(found)) {
      header.names.insert(header.names.begin(), "");
      header.axes = find_axes(header.names);
    }
    if (!header.is_comment || header.is_open || std::ssize(header.names) == width_) return true;
    if (is_prose(header.names) || (header.axes[0] == 0 && header.axes[1] == 1)) return false;
    reader_.fail("the comment above the rows names ", header.names.size(), " columns, but they have ", width_, "; ",
                 advice());
  }

  /// The column from which the coordinates may be assumed, given names that do not say where they are.
  Size first_column_under(const std::string& line) const {
    TableHeader title = header_of_line(line, preamble_.separator);
    for (const char separator : {',', ' '}) {
      if (title.is_comment && std::ssize(title.names) != width_) title = header_of_line(line, separator);
    }
    if (are_numbered(title.names) && lacks_index_name(title)) title.names.insert(title.names.begin(), "");
    const std::vector<std::string>& names = title.names;
    if (std::ssize(names) != width_ || std::ranges::count(names, "") > 1) return 0;

    const Size first = is_index_name(names[0]) && width_ > preamble_.needed_axes ? 1 : 0;
    if (are_numbered(std::span(names).subspan(first))) return first;
    if (is_prose(names)) return 0;
    if (names_degrees(names)) reader_.fail(degrees_refusal);
    const std::array<Size, 3> axes = find_axes(names);
    const auto is_in_place = [&](int axis) { return axes[axis] < 0 || axes[axis] == axis; };
    if (width_ == preamble_.needed_axes && is_in_place(0) && is_in_place(1) && is_in_place(2)) return 0;
    reader_.fail("the header ", excerpt(line), " does not say which columns are x, y and z; name them so",
                 preamble_.kind == TextKind::map ? "" : join(", or ", columns_advice));
  }

  /// The coordinates are the first three numbers, after any column that numbers the rows.
  void assume_header() {
    const Cells& cells = preamble_.cells;
    const std::string& title = preamble_.last_title.empty() ? preamble_.last_comment : preamble_.last_title;
    const Size first = preamble_.has_index ? 1 : first_column_under(title);
    std::vector<Size> numbers;
    for (Size column = first; column < std::ssize(cells); ++column) {
      if (!cells[column].empty() && is_number_or_missing(cells[column])) numbers.push_back(column);
    }
    if (std::ssize(numbers) < preamble_.needed_axes)
      reader_.fail_on_line("too few numbers for the coordinates; ", advice());
    const bool is_pts = preamble_.kind == TextKind::pts;
    if (!is_pts && first == 0 && starts_with_row_numbers(numbers)) numbers.erase(numbers.begin());

    header = {is_pts ? pts_column_names(cells.size()) : std::vector<std::string>(cells.size())};
    std::copy_n(numbers.begin(), std::min<Size>(std::ssize(numbers), 3), header.axes.begin());
    for (Size column = first; column < header.axes[2]; ++column) {
      if (cells[column].empty()) margins.push_back(column);
    }
  }

  bool starts_with_row_numbers(const std::vector<Size>& columns) const {
    if (std::ssize(columns) == preamble_.needed_axes) return false;
    const auto rows = preamble_.sample<4>({columns[0], columns[1], columns[2], columns[preamble_.needed_axes]},
                                          [](const auto& row) { return row[0] != std::trunc(row[0]); });
    const FirstColumn first = judge_first_column(rows, preamble_.needed_axes);
    if (first == FirstColumn::unclear) reader_.fail(unclear_first_column, advice());
    return first == FirstColumn::row_number;
  }

  /// A unit stands with a name, or in a row of its own below the names.
  void settle_units() {
    Cells below;
    split_cells(preamble_.last_title, preamble_.separator, below);
    std::array<std::optional<double>, 3> metres;
    for (int axis = 0; axis < preamble_.needed_axes; ++axis) {
      const Size column = header.axes[axis];
      metres[axis] = NameAndUnit(header.names[column]).metres;
      if (!metres[axis] && column < std::ssize(below)) metres[axis] = NameAndUnit::metres_in(below[column]);
      if (metres[axis] == 0) reader_.fail(degrees_refusal);
      factors[axis] = metres[0] && metres[axis] ? metres[axis].value_or(1) / metres[0].value_or(1) : 1;
    }
  }

  const FileReader& reader_;
  const TablePreamble& preamble_;
  Size width_;
};

}  // namespace mrc::detail
