#pragma once

// A table as CSV. Its rows are flat JSON objects: text is quoted, numbers are bare, and null is an empty cell.

#include <iosfwd>
#include <string>
#include <vector>

#include "json.hpp"

namespace mrc::cli {

void write_csv(std::ostream& stream, const std::vector<std::string>& columns, const Json& rows);

/// The reverse. Rows that do not match the header are left out.
Json read_csv(std::istream& stream);

}  // namespace mrc::cli
