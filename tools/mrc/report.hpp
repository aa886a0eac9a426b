#pragma once

// The table of a run: a row for each plant, or for each scan that failed.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "json.hpp"
#include "mrc/completion/trait_estimate.hpp"

namespace mrc::cli {

struct ReportRow {
  fs::path scan, output;
  std::optional<std::string> plant = {};
  std::string status = "failed", message = {};
  std::optional<Size> measured = {}, dropped = {}, strays = {}, added = {};
  std::optional<Coverage> fit = {};
  std::optional<double> seconds = {};
  std::optional<TraitEstimate> traits = {};

  /// What is unknown is null.
  Json json() const;
};

/// Rows in the order of the scans, whichever run or shard they are from.
class Report {
 public:
  Report(fs::path path, const std::vector<fs::path>& scans);

  /// Takes the rows that the file has for these scans. A file that is not such a report has none.
  void load();
  /// Whether there are rows for that scan, and it did not fail.
  bool has(Size scan) const;
  void set(Size scan, Json rows);

  /// Writes JSON if the name ends so, and otherwise CSV. If `shared`, other processes may be saving their rows too.
  void save(bool shared);

 private:
  fs::path path_;
  std::map<std::string, Size> scan_numbers_;
  std::map<Size, Json> earlier_, own_;
};

/// Whether the file is a CSV report, which a folder of scans may hold without its being one.
bool is_report(const fs::path& path);

}  // namespace mrc::cli
