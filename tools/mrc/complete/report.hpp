#pragma once

// The table of a run: a row for each plant, or for each scan that failed.

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <map>

#include "complete/batch.hpp"
#include "mrc/io/table/table_file.hpp"
#include "mrc/pipeline/plant_table.hpp"

namespace mrc::cli {

/// Cells by their columns' names.
using Row = std::map<std::string, Cell>;
using Rows = std::vector<Row>;

inline Rows rows_of(const Table& table) {
  Rows rows;
  for (const Table::Row& cells : table.rows) rows.emplace_back(std::from_range, std::views::zip(table.columns, cells));
  return rows;
}

/// The pipeline's columns, with the files and the time.
inline Table report_table(Rows rows) {
  Table table = plant_table({});
  table.columns.insert(table.columns.begin() + table.column("message"), "seconds");
  table.columns.insert(table.columns.begin(), {"scan", "output"});
  for (Row& row : rows) {
    Table::Row& cells = table.rows.emplace_back();
    for (const std::string& column : table.columns) cells.push_back(std::move(row[column]));
  }
  return table;
}

/// Held until it is destroyed. The report cannot be locked itself, because saving replaces it.
class ReportLock {
 public:
  explicit ReportLock(const fs::path& report) {
    const fs::path path = report.parent_path() / ('.' + report.filename().string() + ".lock");
    file_ = open(path.c_str(), O_CREAT | O_RDWR, 0666);
    if (file_ < 0 || flock(file_, LOCK_EX) != 0) throw FileError(path, "cannot be locked: " + system_reason());
  }
  ~ReportLock() { close(file_); }
  ReportLock(const ReportLock&) = delete;
  ReportLock& operator=(const ReportLock&) = delete;

 private:
  int file_;
};

/// Rows for other scans, and then the batch's in its order, whichever run or shard they are from.
class Report {
 public:
  Report(fs::path path, const std::vector<Job>& jobs) : path_(std::move(path)) {
    for (const auto [number, job] : std::views::enumerate(jobs)) job_numbers_[json_text(job.scan.string())] = number;
  }

  /// Takes the rows that the file has. One that is no report has none.
  void load() {
    earlier_.clear();
    if (!is_report(path_)) return;
    for (Row& row : rows_of(read_table(path_))) {
      const auto* scan = std::get_if<std::string>(&row["scan"]);
      const auto found = job_numbers_.find(json_text(scan != nullptr ? *scan : ""));
      earlier_[found != job_numbers_.end() ? found->second : other_scans].push_back(std::move(row));
    }
  }

  /// Whether there are rows for that job, and it did not fail.
  bool has(Size job) const { return earlier_.contains(job) && earlier_.at(job).front().at("status") != Cell("failed"); }

  void set(Size job, Rows rows) { own_[job] = std::move(rows); }

  /// If `shared`, other processes may be saving their rows too.
  void save(bool shared) {
    std::optional<ReportLock> lock;
    if (shared) {
      lock.emplace(path_);
      load();
    }
    std::map<Size, Rows> by_job = own_;
    by_job.insert(earlier_.begin(), earlier_.end());
    write_table(path_, report_table({std::from_range, by_job | std::views::values | std::views::join}));
  }

 private:
  static constexpr Size other_scans = -1;

  fs::path path_;
  std::map<std::string, Size> job_numbers_;
  std::map<Size, Rows> earlier_, own_;
};

}  // namespace mrc::cli
