#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mrc/io/table/column.hpp"
#include "mrc/io/table/layout.hpp"

namespace mrc::detail {

/// Reads the rows of delimited text.
class TableReader {
 public:
  TableReader(FileReader& reader, TextKind kind, const ReadSettings& settings)
      : reader_(reader),
        lines_(reader),
        preamble_(reader, lines_, kind, settings),
        layout_(reader, preamble_),
        separator_(preamble_.separator),
        cells_(preamble_.cells),
        claimed_points_(preamble_.claimed_points) {
    for (const std::string& name : layout_.header.names) {
      const std::string field = loose_name(field_name(columns_.size(), name));
      if (!std::ranges::contains(layout_.header.axes, std::ssize(columns_))) field_columns_.push_back(columns_.size());
      columns_.emplace_back(std::ranges::contains(settings.labels, field, loose_name));
    }
    numbers_.resize(columns_.size());
  }

  Cloud read() {
    add_row();
    while (const auto line = lines_.next_whole()) {
      if (add_plain_row(*line) || is_table_comment(*line) || accept_count(*line)) continue;
      const std::string whole = ends_in_quotes(*line, separator_) ? lines_.with_quotes_closed(*line) : "";
      split_cells(whole.empty() ? *line : whole, separator_, cells_);
      if (filled_width(cells_) > 0) add_row();
    }
    check_whole_file();
    release_fields();
    for (int axis = 0; axis < 3; ++axis) {
      if (layout_.factors[axis] == 1) continue;
      for (Point<double>& point : cloud_.points) point[axis] *= layout_.factors[axis];
    }
    if (layout_.header.is_open) cloud_.unread.emplace_back("the list at the end of each row");
    return std::move(cloud_);
  }

 private:
  struct Number {
    double value = 0;
    std::string_view text;
  };

  static std::string field_name(std::size_t column, const std::string& name) {
    return name.empty() ? "column_" + std::to_string(column) : without_blanks(name);
  }

  /// PTS puts a count before each scan.
  bool accept_count(std::string_view line) {
    const auto count = preamble_.kind == TextKind::pts ? parse_exactly<std::uint32_t>(trim_blanks(line)) : std::nullopt;
    if (count) claimed_points_ = claimed_points_.value_or(0) + *count;
    return count.has_value();
  }

  /// Nearly every row is bare numbers, which need no cutting into cells first. Adds nothing for any other.
  bool add_plain_row(std::string_view line) {
    if (!has_decimal_points_) return false;  // Until then add_row has to watch the decimal marks.
    const char *at = line.data(), *const end = at + line.size();
    const auto skip_padding = [&] {
      while (at < end && (*at == ' ' || *at == '\r')) ++at;
    };
    const char separator = separator_;
    for (Number& number : numbers_) {
      if (&number != numbers_.data()) {
        if (at == end || *at != separator) return false;
        ++at;
      }
      skip_padding();
      const char* const start = at;
      if (!take_number(at, end, number.value)) return false;
      number.text = {start, at};
    }
    skip_padding();
    if (at != end) return false;
    const auto [x, y, z] = layout_.header.axes;
    add_point({numbers_[x].value, numbers_[y].value, z < 0 ? 0 : numbers_[z].value});
    for (const std::size_t column : field_columns_) {
      columns_[column].add_number(numbers_[column].value, numbers_[column].text);
      if (columns_[column].is_mixed()) fail_on_mixed(column, line);
    }
    return true;
  }

  void add_point(const Point<double>& point) {
    if (cloud_.points.size() == cloud_.points.capacity()) make_room();
    cloud_.points.push_back(point);
  }

  /// The rows so far say about how many there are, which saves growing the cloud by doubling.
  MRC_NOINLINE void make_room() {
    constexpr Size sampled_rows = 1024;
    const Size size = cloud_.size();
    check_point_count(reader_, size + 1);
    const Size to_come = size == 0 ? 0 : reader_.remaining() * 11 / 10 / (reader_.offset() / size);
    const Size rows = std::min(most_points, size + std::max({sampled_rows, to_come, size / 8}));
    reserve_large(cloud_.points, rows);
    for (const std::size_t column : field_columns_) columns_[column].reserve(rows);
  }

  void add_row() {
    if (cells_.size() < columns_.size() || (filled_width(cells_) > std::ssize(columns_) && !layout_.header.is_open)) {
      reader_.fail_on_line("expected ", columns_.size(), " values, found ", cells_.size(), ", starting with ",
                           excerpt(cells_.front()),
                           separator_ == ',' && cells_.size() > columns_.size()
                               ? "; with decimal commas, separate the values by semicolons"
                               : "");
    }
    add_point({take_coordinate(0), take_coordinate(1), take_coordinate(2)});
    for (const std::size_t column : field_columns_) add_value(column, cells_[column]);
  }

  double take_coordinate(int axis) {
    if (layout_.header.axes[axis] < 0) return 0;
    const std::string_view cell = cells_[layout_.header.axes[axis]];
    const std::optional<double> number = parse_cell(cell);
    if (number) note_decimal_mark(cell);
    if (!number && !is_missing_value(cell))
      reader_.fail_on_line(excerpt(cell), " is not a valid value for '", "xyz"[axis], "'", number_advice);
    return number.value_or(std::numeric_limits<double>::quiet_NaN());
  }

  void add_value(std::size_t column, std::string_view cell) {
    if (const std::optional<double> number = parse_cell(cell)) {
      if (!columns_[column].holds_labels()) note_decimal_mark(cell);
      columns_[column].add_number(*number, cell);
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

  void check_whole_file() {
    lines_.check_last_number();
    if (!first_comma_.empty() && !commas_are_decimal_) {
      reader_.fail("the comma in ", excerpt(first_comma_),
                   " could mark decimals or thousands; use decimal points, or "
                   "separate the values by semicolons");
    }
    for (const Size column : layout_.margins) {
      if (columns_[column].is_blank()) continue;
      reader_.fail("column ", column + 1,
                   " is empty in the first row but not in all; add a header that names x, y and z");
    }
    // Outside PTS a number above the rows may be anything, so only one that shows a loss counts.
    if (claimed_points_ &&
        (*claimed_points_ > cloud_.size() || (*claimed_points_ < cloud_.size() && preamble_.kind == TextKind::pts))) {
      reader_.fail("the file claims ", *claimed_points_, " points, but has ", cloud_.size(), " rows");
    }
  }

  void release_fields() {
    FieldNames names;
    for (const std::size_t column : field_columns_) {
      const std::string& name = layout_.header.names[column];
      if (name.empty() && columns_[column].is_blank()) continue;
      cloud_.fields.push_back(columns_[column].release(names.claim(field_name(column, name))));
    }
  }

  FileReader& reader_;
  TextLines lines_;
  TablePreamble preamble_;
  TableLayout layout_;
  char separator_;
  Cells cells_;
  std::optional<Size> claimed_points_;
  std::vector<Number> numbers_;
  std::vector<TableColumn> columns_;
  std::vector<std::size_t> field_columns_;
  bool has_decimal_points_ = false;
  std::string first_comma_;  ///< The first number that had one.
  bool commas_are_decimal_ = false;
  Cloud cloud_;
};

template <TextKind Kind>
Cloud read_text(FileReader& reader, const ReadSettings& settings) {
  return TableReader(reader, Kind, settings).read();
}

}  // namespace mrc::detail
