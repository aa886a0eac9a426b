#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mrc/geometry/frame.hpp"
#include "mrc/io/stream/text_lines.hpp"
#include "mrc/io/table/header.hpp"

namespace mrc::detail {

enum class TextKind { cloud, pts, map };  ///< A map need not have heights.

inline constexpr const char* number_advice =
    "; write numbers with one kind of decimal mark, and no units or thousands separators";

/// Delimited text up to its first row of data, which settles the separator and the number of columns.
class TablePreamble {
 public:
  TablePreamble(FileReader& reader, TextLines& lines, TextKind kind, const ReadSettings& settings)
      : kind(kind), needed_axes(kind == TextKind::map ? 2 : 3), reader_(reader), lines_(lines) {
    if (!settings.columns.empty()) given = header_of_names(settings.columns);
    if (given && !given->has_axes(needed_axes)) reader.fail("--columns does not name x, y and z");
    find_first_row();
    check_last_title();
    if (!header && is_numbered_header()) {
      has_index = is_index_name(cells.front());
      last_title.clear();
      last_comment.clear();
      find_first_row();
    }
    if (std::ssize(cells) > most_columns) reader.fail_on_line("more columns than the limit of ", most_columns);
  }

  /// The numbers in some columns of the rows at hand, from the first on. They end with one that `is_last`.
  template <std::size_t Count>
  std::vector<std::array<double, Count>> sample(const std::array<Size, Count>& columns, auto is_last) const {
    std::vector<std::array<double, Count>> rows;
    std::string_view rest = reader_.peek(FileReader::block_bytes);
    for (Cells row = cells;;) {
      if (std::ssize(row) > std::ranges::max(columns) && parse_cell(row[columns[0]])) {
        std::ranges::transform(columns, rows.emplace_back().begin(),
                               [&](Size column) { return parse_cell(row[column]).value_or(0); });
        if (is_last(rows.back())) return rows;
      }
      const bool is_all =
          std::ssize(rest) == 0 || (!rest.contains(lines_.line_end()) && reader_.remaining() > FileReader::block_bytes);
      if (is_all) return rows;
      const std::size_t end = std::min(rest.find(lines_.line_end()), rest.size() - 1) + 1;
      split_cells(trim_line_end(rest.substr(0, end)), separator, row);
      rest.remove_prefix(end);
    }
  }

  /// Whether the first cell is quoted, and the last is not.
  bool starts_with_quote() const { return first_row_.starts_with('"') && !trim_blanks(first_row_).ends_with('"'); }

  TextKind kind;
  int needed_axes;
  std::optional<TableHeader> given;   ///< By the user.
  std::optional<TableHeader> header;  ///< The best line that names the axes.
  std::string last_title;             ///< The last other line after it that is no comment.
  std::string last_comment;
  std::optional<Size> claimed_points;
  bool has_index = false;  ///< A header of numbers left the first column out.
  char separator = ' ';
  Cells cells;  ///< Of the first row.

 private:
  static std::string_view trim_line_end(std::string_view line) {
    return line.substr(0, line.find_last_not_of("\r\n") + 1);
  }

  void find_first_row() {
    while (const auto line = lines_.next_whole()) {
      if (const auto count = parse_exactly<std::uint32_t>(trim_blanks(*line))) {
        claimed_points = *count + (kind == TextKind::pts ? claimed_points.value_or(0) : 0);
        continue;
      }
      const bool is_comment = is_table_comment(*line);
      first_row_ = !is_comment && header && ends_in_quotes(*line, header->separator) ? lines_.with_quotes_closed(*line)
                                                                                     : std::string(*line);
      if (!is_comment && accept_first_row()) return;
      if (reader_.offset() > longest_header) break;
      if (kind != TextKind::pts) claimed_points.reset();  // Only a count right above the rows is theirs.
      if (auto found = parse_table_header(first_row_, needed_axes)) {
        if (!header || header->is_comment || !found->is_comment) header = std::move(found);
        last_title.clear();
      } else {
        (is_comment ? last_comment : last_title) = first_row_;
      }
    }
    reader_.fail("the cloud has no points: no row", reader_.remaining() > 0 ? " near the start" : "",
                 " has three numbers, separated by spaces, tabs, commas or semicolons");
  }

  /// Whether the header's own separator gives as many cells, which other separators inside text must not override.
  bool fits_header() {
    if (!header || header->separator == ' ') return false;
    separator = header->separator;
    split_cells(first_row_, separator, cells);
    return cells.size() == header->names.size();
  }

  /// A title can hold numbers too, so without a header it takes three side by side.
  bool accept_first_row() {
    const std::optional<TableHeader>& known = given ? given : header;
    const bool has_header = known && !known->is_comment;
    const std::size_t named = has_header ? known->names.size() : 0;
    bool is_damaged_row = false;
    for (const char candidate : fits_header() ? std::string_view(&separator, 1) : table_separators) {
      separator = candidate;
      split_cells(first_row_, separator, cells);
      Size numbers = 0, run = 0;
      for (const std::string_view cell : cells) {
        if (cell.empty()) continue;
        if (separator == ' ' && is_number_before_comma(cell)) {  // Commas are tried next.
          is_damaged_row = is_damaged_row || has_header;
          break;
        }
        run = is_number_or_missing(cell) ? run + 1 : 0;
        numbers += run > 0 ? 1 : 0;
        if (run >= needed_axes || (has_header && numbers >= needed_axes - 1 && cells.size() >= named)) return true;
      }
      is_damaged_row = is_damaged_row || (numbers >= needed_axes - 1 && (has_header || parse_cell(cells.front()))) ||
                       std::ranges::count_if(cells, is_full_width_number) >= needed_axes;
    }
    if (is_damaged_row)
      reader_.fail_on_line("expected numbers for x, y and z, found ", excerpt(first_row_), number_advice);
    return false;
  }

  /// pandas heads columns without names with 0,1,2. That could be a point, but hardly if it is unlike the others.
  bool is_numbered_header() const {
    constexpr Size enough_rows = 16, most_rows = 64;
    const Size first = is_index_name(cells.front()) ? 1 : 0;
    const std::vector<std::string> names(cells.begin() + first, cells.begin() + filled_width(cells));
    const bool is_plain = are_numbered(names) && parse_cell(names.front());
    double number = 0;  // A spreadsheet may have given the header the decimals of the rows.
    if (!is_plain && !std::ranges::all_of(names, [&](const std::string& name) { return parse_cell(name) == number++; }))
      return false;
    Size seen = 0;
    const auto is_enough = [&](const auto&) { return ++seen == most_rows; };
    if (first > 0) return !sample<1>({0}, is_enough).empty();
    const auto rows = sample<3>({0, 1, needed_axes - 1}, is_enough);
    Box box;
    bool has_fractions = false;
    for (std::size_t row = 1; row < rows.size(); ++row) {
      box.include(rows[row]);
      has_fractions =
          has_fractions || std::ranges::any_of(rows[row], [](double value) { return value != std::trunc(value); });
    }
    if (std::ssize(rows) > enough_rows && kind != TextKind::map) {
      const double size = box.longest_side();
      box.include(rows.front());
      return has_fractions || box.longest_side() > 2 * size;
    }
    if (has_fractions && is_plain && names.front() == "0")
      reader_.fail_on_line(excerpt(first_row_),
                           " could be a header or a point; put a header that names the axes in its place, or above it");
    return false;
  }

  /// A line that is like the rows in all but a letter is a row with a typo.
  void check_last_title() const {
    Cells title;
    split_cells(last_title, separator, title);
    title.resize(filled_width(title));
    const auto has_digit = [](std::string_view cell) {
      return cell.find_first_of("0123456789") != std::string_view::npos;
    };
    const auto is_number = [](std::string_view cell) { return parse_cell(cell).has_value(); };
    const auto is_fraction = [](std::string_view cell) { return parse_cell(cell) && !parse_exactly<Size>(cell); };
    const Size numbers = std::ranges::count_if(title, is_number), width = filled_width(cells);
    if (numbers == std::ssize(title) - std::ranges::count(title, "") || std::ssize(title) != width) return;
    if ((numbers > 0 && std::ranges::all_of(title, has_digit)) ||
        (numbers >= needed_axes - 1 && std::ranges::any_of(title, is_fraction)))
      reader_.fail("expected numbers for x, y and z in the first row, found ", excerpt(last_title), number_advice);
  }

  FileReader& reader_;
  TextLines& lines_;
  std::string first_row_;
};

}  // namespace mrc::detail
