#include "csv.hpp"

#include <istream>
#include <ostream>

#include "mrc/io/table/cells.hpp"

namespace mrc::cli {
namespace {

std::vector<std::string> read_record(std::istream& stream) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (char c = 0; stream.get(c) && (quoted || c != '\n');) {
    quoted = quoted != (c == '"');
    if (c == ',' && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += c;
    }
  }
  return cells;
}

Json cell_value(const std::string& cell) {
  if (cell.empty()) return nullptr;
  if (cell.size() > 1 && cell.front() == '"') return detail::word_of_cell(cell.substr(1, cell.size() - 2));
  const auto number = Json::parse(cell, nullptr, false);
  return number.is_number() ? number : Json(cell);
}

}  // namespace

void write_csv(std::ostream& stream, const std::vector<std::string>& columns, const Json& rows) {
  for (const std::string& column : columns) stream << column << (&column == &columns.back() ? '\n' : ',');
  for (const auto& row : rows) {
    for (const std::string& column : columns) {
      const auto& value = row.at(column);
      if (value.is_string()) {  // A status is one of our own words, which people count with awk and grep.
        stream << (column == "status" ? value.get<std::string>() : detail::cell_of_word(value.get<std::string>()));
      } else if (value.is_number()) {
        stream << value;
      }
      stream << (&column == &columns.back() ? '\n' : ',');
    }
  }
}

Json read_csv(std::istream& stream) {
  const std::vector<std::string> columns = read_record(stream);
  auto rows = Json::array();
  while (stream) {
    const std::vector<std::string> cells = read_record(stream);
    if (cells.size() != columns.size()) continue;
    auto& row = rows.emplace_back();
    for (std::size_t i = 0; i < cells.size(); ++i) row[columns[i]] = cell_value(cells[i]);
  }
  return rows;
}

}  // namespace mrc::cli
