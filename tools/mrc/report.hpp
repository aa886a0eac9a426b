#pragma once

#include <string>
#include <vector>

#include "commands.hpp"
#include "mrc/geometry/metrics.hpp"

namespace mrc::cli {

struct ReportRow {
  fs::path scan, output;
  Size variant = 0;
  bool refused = false;
  std::string error = {};  ///< Empty if there is an output.
  Size measured = 0, dropped = 0, added = 0;
  Coverage fit = {};
  double seconds = 0;
};

void write_report(const fs::path& path, const std::vector<ReportRow>& rows);

}  // namespace mrc::cli
