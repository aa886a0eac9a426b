#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>

#include "mrc/cloud/table.hpp"
#include "mrc/io/stream/text_lines.hpp"
#include "mrc/io/table/cells.hpp"

namespace mrc {
namespace detail {

inline nlohmann::ordered_json json_of_cell(const Cell& cell) {
  if (const auto* count = std::get_if<Size>(&cell)) return *count;
  if (const auto* text = std::get_if<std::string>(&cell)) return *text;
  if (const auto* number = std::get_if<double>(&cell); number != nullptr && std::isfinite(*number)) return *number;
  return nullptr;
}

inline std::string csv_of_cell(const Cell& cell, bool is_keyword) {
  if (const auto* text = std::get_if<std::string>(&cell))
    return is_keyword && !needs_quotes(*text) ? *text : cell_of_word(*text);
  const auto number = json_of_cell(cell);
  return number.is_null() ? "" : number.dump();
}

inline Cell cell_of_csv(std::string_view text) {
  if (text.empty()) return {};
  if (is_quoted(text)) return word_of_cell(text.substr(1, text.size() - 2));
  if (const auto count = parse_exactly<Size>(text)) return *count;
  if (const auto number = parse_cell(text)) return *number;
  return word_of_cell(text);
}

inline Table read_csv_table(FileReader& reader) {
  TextLines lines(reader);
  const std::string header = lines.with_quotes_closed(lines.next_whole().value_or(""));
  const std::size_t first_separator = header.find_first_of(",;\t");
  const char separator = first_separator == std::string::npos ? ',' : header[first_separator];
  Cells cells;
  split_cells(header, separator, cells);
  Table table{cells | std::views::transform(word_of_cell) | std::ranges::to<std::vector>()};
  while (const auto line = lines.next_whole()) {
    const std::string record = lines.with_quotes_closed(*line);
    split_keeping_quotes(record, separator, cells);
    if (cells.size() != table.columns.size())
      reader.fail_on_line("expected ", table.columns.size(), " values, found ", cells.size());
    table.rows.emplace_back(std::from_range, cells | std::views::transform(cell_of_csv));
  }
  return table;
}

inline Table read_json_table(FileReader& reader) {
  const auto rows = nlohmann::ordered_json::parse(reader.take(reader.remaining()), nullptr, false);
  if (!rows.is_array()) reader.fail("expected a JSON array of rows");
  Table table;
  for (const auto& row : rows) {
    if (!row.is_object()) reader.fail("expected a JSON object for each row");
    std::vector<std::string> columns;
    Table::Row& cells = table.rows.emplace_back();
    for (const auto& [name, value] : row.items()) {
      if (value.is_structured()) reader.fail("expected a number or text for ", excerpt(name));
      columns.push_back(name);
      cells.push_back(value.is_string() ? value.get<std::string>() : cell_of_csv(value.is_null() ? "" : value.dump()));
    }
    if (table.rows.size() == 1) table.columns = columns;
    if (columns != table.columns) reader.fail("row ", table.rows.size(), " has other columns than the first");
  }
  return table;
}

inline void write_csv_table(std::ostream& stream, const Table& table) {
  const auto end_of = [&](std::size_t i) { return i + 1 == table.columns.size() ? '\n' : ','; };
  for (const auto [i, name] : std::views::enumerate(table.columns)) stream << csv_of_cell(name, true) << end_of(i);
  for (const Table::Row& row : table.rows) {
    for (const auto [i, name] : std::views::enumerate(table.columns))
      stream << csv_of_cell(row[i], std::ranges::contains(table.keyword_columns, name)) << end_of(i);
  }
}

}  // namespace detail

using Json = nlohmann::ordered_json;

/// File names and labels need not be UTF-8.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// An array with a flat object for each row.
inline nlohmann::ordered_json table_json(const Table& table) {
  auto rows = nlohmann::ordered_json::array();
  for (const Table::Row& row : table.rows) {
    auto& object = rows.emplace_back();
    for (const auto [name, cell] : std::views::zip(table.columns, row)) object[name] = detail::json_of_cell(cell);
  }
  return rows;
}

/// A JSON array of flat objects if the name ends in .json, and otherwise CSV with a header, also as a spreadsheet
/// saves it. Quoted cells are text. Throws FileError.
inline Table read_table(const std::filesystem::path& path) {
  detail::FileReader reader(path);
  return detail::extension_of(path) == ".json" ? detail::read_json_table(reader) : detail::read_csv_table(reader);
}

/// The reverse, whole or not at all. A number that is not finite is written as nothing, and no spreadsheet runs the
/// text. Throws FileError, and std::invalid_argument for a row of the wrong length.
inline void write_table(const std::filesystem::path& path, const Table& table) {
  for (const Table::Row& row : table.rows) {
    detail::require(row.size() == table.columns.size(), "write_table: a row has ", row.size(), " cells for ",
                    table.columns.size(), " columns");
  }
  write_atomically(path, [&](std::ostream& stream) {
    if (detail::extension_of(path) != ".json") return detail::write_csv_table(stream, table);
    stream << json_text(table_json(table), 1) << '\n';
  });
}

}  // namespace mrc
