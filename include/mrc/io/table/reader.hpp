#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mrc/cloud/cloud.hpp"
#include "mrc/cloud/field_names.hpp"
#include "mrc/io/stream/text_lines.hpp"
#include "mrc/io/table/column.hpp"
#include "mrc/io/table/header.hpp"

namespace mrc::detail {

/// Reads delimited text. The first row of data settles the separator and the number of columns.
class TableReader {
 public:
  enum class Kind { cloud, pts, map };  ///< A map need not have heights.

  TableReader(FileReader& reader, Kind kind)
      : reader_(reader), lines_(reader_), is_pts_(kind == Kind::pts), needed_axes_(kind == Kind::map ? 2 : 3) {}

  Cloud read() {
    find_first_row();
    settle_columns();
    add_row();
    while (const auto line = lines_.next_whole()) {
      if (add_plain_row(*line) || is_table_comment(*line) || accept_count(*line)) continue;
      split_cells(*line, separator_, cells_);
      if (filled_width() > 0) add_row();
    }
    check_whole_file();
    release_fields();
    return std::move(cloud_);
  }

 private:
  /// PTS puts a count before each scan.
  bool accept_count(std::string_view line) {
    const auto count = is_pts_ ? parse_exactly<std::uint32_t>(trim_blanks(line)) : std::nullopt;
    if (count) claimed_points_ = claimed_points_.value_or(0) + *count;
    return count.has_value();
  }

  void find_first_row() {
    while (const auto line = lines_.next_whole()) {
      if (accept_count(*line)) continue;
      if (!is_table_comment(*line) && accept_first_row(*line)) return;
      if (reader_.offset() > longest_header) break;
      if (auto header = parse_table_header(*line, needed_axes_)) {
        if (!header_ || header_->is_comment || !header->is_comment) header_ = std::move(header);
      } else if (!is_table_comment(*line)) {
        last_title_ = *line;
      }
    }
    reader_.fail("the cloud has no points: no row", reader_.remaining() > 0 ? " near the start" : "",
                 " has three numbers, separated by spaces, tabs, commas or semicolons");
  }

  /// A title can hold numbers too, so without a header it takes three side by side.
  bool accept_first_row(std::string_view line) {
    const bool has_header = header_ && !header_->is_comment;
    bool is_damaged_row = false;
    for (const char separator : table_separators) {
      split_cells(line, separator, cells_);
      Size numbers = 0, run = 0;
      for (const std::string_view cell : cells_) {
        if (cell.empty()) continue;
        if (separator == ' ' && is_number_before_comma(cell)) {  // Commas are tried next.
          is_damaged_row = is_damaged_row || has_header;
          break;
        }
        run = parse_cell(cell) || is_missing_value(cell) ? run + 1 : 0;
        numbers += run > 0 ? 1 : 0;
        if (run < needed_axes_ &&
            !(has_header && numbers >= needed_axes_ - 1 && cells_.size() >= header_->names.size()))
          continue;
        separator_ = separator;
        return true;
      }
      is_damaged_row = is_damaged_row || (numbers >= needed_axes_ - 1 && (has_header || parse_cell(cells_.front()))) ||
                       std::ranges::count_if(cells_, is_full_width_number) >= needed_axes_;
    }
    if (has_header && std::ranges::count(line, '"') % 2 == 1) reader_.fail_on_line("a quote is not closed on its line");
    if (is_damaged_row) reader_.fail_on_line("expected numbers for x, y and z, found ", excerpt(line), number_advice);
    return false;
  }

  void settle_columns() {
    if (std::ssize(cells_) > most_columns) reader_.fail_on_line("more columns than the limit of ", most_columns);
    if (!header_ || (header_->is_comment && header_->names.size() != filled_width())) {
      header_ = assumed_header();
      for (Size column = 0; column < header_->axes[2]; ++column) {
        if (cells_[column].empty()) margins_.push_back(column);
      }
    }
    names_ = header_->names;
    columns_.resize(names_.size());
    numbers_.resize(columns_.size());
    axis_of_column_.assign(columns_.size(), -1);
    for (int axis = 0; axis < 3 && header_->axes[axis] >= 0; ++axis) axis_of_column_[header_->axes[axis]] = axis;
  }

  /// The number of cells up to the last that is not empty.
  std::size_t filled_width() const {
    std::size_t width = cells_.size();
    while (width > 0 && cells_[width - 1].empty()) --width;
    return width;
  }

  /// The coordinates are the first three numbers, unless names that are not understood might say otherwise.
  TableHeader assumed_header() const {
    Cells names;
    split_cells(last_title_, separator_, names);
    const bool all_named = names.size() == cells_.size() && std::ranges::count(names, "") <= 1;
    if (all_named && filled_width() > 3) {
      reader_.fail("the header ", excerpt(last_title_), " does not say which columns are x, y and z; name them so");
    }
    TableHeader header{is_pts_ ? pts_column_names(cells_.size()) : std::vector<std::string>(cells_.size())};
    int axis = 0;
    for (Size column = 0; column < std::ssize(cells_) && axis < 3; ++column) {
      const std::string_view cell = cells_[column];
      if (!cell.empty() && (parse_cell(cell) || is_missing_value(cell))) header.axes[axis++] = column;
    }
    return header;
  }

  /// Nearly every row is bare numbers, which need no cutting into cells first. Adds nothing for any other.
  bool add_plain_row(std::string_view line) {
    if (!has_decimal_points_) return false;  // Until then add_row has to watch the decimal marks.
    const char *at = line.data(), *const end = at + line.size();
    const auto skip_padding = [&] {
      while (at < end && (*at == ' ' || *at == '\r')) ++at;
    };
    for (std::size_t column = 0; column < numbers_.size(); ++column) {
      if (column > 0 && (at == end || *at != separator_)) return false;
      if (column > 0) ++at;
      skip_padding();
      if (!take_number(at, end, numbers_[column])) return false;
    }
    skip_padding();
    if (at != end) return false;
    Point<double>& point = new_point();
    for (std::size_t column = 0; column < numbers_.size(); ++column) {
      if (axis_of_column_[column] >= 0) {
        point[axis_of_column_[column]] = numbers_[column];
      } else {
        columns_[column].add_number(numbers_[column]);
        if (columns_[column].is_mixed()) fail_on_mixed(column, line);
      }
    }
    return true;
  }

  /// Early rows say about how many there are, which saves growing the cloud by doubling.
  Point<double>& new_point() {
    constexpr Size sampled_rows = 4096;
    if (cloud_.size() == sampled_rows) {
      const Size rows =
          std::min(most_points, sampled_rows + reader_.remaining() * 11 / 10 / (reader_.offset() / sampled_rows));
      reserve_large(cloud_.points, rows);
      for (std::size_t column = 0; column < columns_.size(); ++column) {
        if (axis_of_column_[column] < 0) columns_[column].reserve(rows);
      }
    }
    check_point_count(reader_, cloud_.size() + 1);
    return cloud_.points.emplace_back();
  }

  void add_row() {
    if (cells_.size() < columns_.size() || filled_width() > columns_.size()) {
      reader_.fail_on_line("expected ", columns_.size(), " values, found ", cells_.size(), ", starting with ",
                           excerpt(cells_.front()),
                           separator_ == ',' && cells_.size() > columns_.size()
                               ? "; with decimal commas, separate the values by semicolons"
                               : "");
    }
    Point<double>& point = new_point();
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const std::string_view cell = cells_[column];
      const std::optional<double> number = parse_cell(cell);
      if (number) note_decimal_mark(cell);
      if (const int axis = axis_of_column_[column]; axis >= 0) {
        if (!number && !is_missing_value(cell))
          reader_.fail_on_line(excerpt(cell), " is not a valid value for '", "xyz"[axis], "'", number_advice);
        point[axis] = number.value_or(std::numeric_limits<double>::quiet_NaN());
      } else {
        add_value(column, cell, number);
      }
    }
  }

  void add_value(std::size_t column, std::string_view cell, std::optional<double> number) {
    if (number) {
      columns_[column].add_number(*number);
    } else if (is_missing_value(cell)) {
      columns_[column].add_missing();
    } else {
      columns_[column].add_word(cell);
    }
    if (columns_[column].is_mixed()) fail_on_mixed(column, cell);
  }

  [[noreturn]] void fail_on_mixed(std::size_t column, std::string_view text) const {
    reader_.fail_on_line("column ", column + 1, " mixes numbers and words: ", excerpt(text), number_advice);
  }

  void note_decimal_mark(std::string_view number) {
    has_decimal_points_ = has_decimal_points_ || number.contains('.');
    if (number.contains(',')) {
      if (first_comma_.empty()) first_comma_ = number;
      commas_are_decimal_ = commas_are_decimal_ || separator_ == ';' || !may_group_thousands(number);
    }
    if (has_decimal_points_ && !first_comma_.empty()) {
      reader_.fail_on_line("numbers have both points and commas, as in ", excerpt(first_comma_), number_advice);
    }
  }

  void check_whole_file() const {
    if (!first_comma_.empty() && !commas_are_decimal_) {
      reader_.fail("the comma in ", excerpt(first_comma_),
                   " could mark decimals or thousands; use decimal points, or "
                   "separate the values by semicolons");
    }
    for (const Size column : margins_) {
      if (columns_[column].is_blank()) continue;
      reader_.fail("column ", column + 1,
                   " is empty in the first row but not in all; add a header that names x, y and z");
    }
    if (claimed_points_ && *claimed_points_ != cloud_.size()) {
      reader_.fail("the file claims ", *claimed_points_, " points, but has ", cloud_.size(), " rows");
    }
  }

  void release_fields() {
    FieldNames names;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const std::string& name = names_[column];
      if (axis_of_column_[column] >= 0 || (name.empty() && columns_[column].is_blank())) continue;
      cloud_.fields.push_back(columns_[column].release(
          names.claim(name.empty() ? "column_" + std::to_string(column) : without_blanks(name))));
    }
  }

  static constexpr const char* number_advice =
      "; write numbers with one kind of decimal mark, and no units or thousands separators";

  FileReader& reader_;
  TextLines lines_;
  bool is_pts_;
  int needed_axes_;
  std::optional<Size> claimed_points_;
  std::optional<TableHeader> header_;
  std::vector<std::string> names_;
  std::string last_title_;
  char separator_ = ' ';
  Cells cells_;
  std::vector<double> numbers_;
  std::vector<TableColumn> columns_;
  std::vector<int> axis_of_column_;  ///< -1 for a field.
  std::vector<Size> margins_;        ///< Empty columns that were passed over in assuming the coordinates.
  bool has_decimal_points_ = false;
  std::string first_comma_;  ///< The first number that had one.
  bool commas_are_decimal_ = false;
  Cloud cloud_;
};

template <TableReader::Kind Kind>
Cloud read_text(FileReader& reader, const ReadSettings&) {
  return TableReader(reader, Kind).read();
}

}  // namespace mrc::detail
