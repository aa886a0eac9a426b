#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "mrc/core/error.hpp"

namespace mrc {

/// Nothing, a count, a measurement or text.
using Cell = std::variant<std::monostate, Size, double, std::string>;

/// Rows of cells under named columns, such as a report with a row for each plant.
struct Table {
  using Row = std::vector<Cell>;

  std::vector<std::string> columns;
  std::vector<Row> rows = {};                     ///< Each has one cell for each column.
  std::vector<std::string> keyword_columns = {};  ///< Those whose text CSV leaves unquoted, for grep and awk.

  /// Throws std::invalid_argument if there is no column of that name.
  Size column(std::string_view name) const {
    const auto found = std::ranges::find(columns, name);
    detail::require(found != columns.end(), "table: there is no column '", name, "'");
    return found - columns.begin();
  }

  bool operator==(const Table&) const = default;
};

}  // namespace mrc
