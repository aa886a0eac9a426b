#pragma once

// The table of a run: a row for each plant, or for each scan that failed.

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <map>

#include "complete/batch.hpp"
#include "mrc/io/table/table_file.hpp"
#include "mrc/pipeline/fingerprint.hpp"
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

/// The pipeline's columns, with the files, the time, and what made each row.
inline Table report_table(Rows rows) {
  Table table = plant_table({});
  table.columns.insert(table.columns.begin() + table.column("message"), "seconds");
  table.columns.insert(table.columns.begin(), {"scan", "output"});
  table.columns.insert(table.columns.end(), {"version", "prior", "options", "prior_fingerprint", "output_fingerprint"});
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

/// Whether the file is a report of mrc's, with no column of a user's. Those of mrc 0.1.0 have no version.
template <bool needs_version>
bool is_report(const fs::path& path) try {
  if (!looks_like_report(path) && !start_of(path, 1).starts_with('[')) return false;
  const std::vector<std::string> columns = read_table(path).columns, known = report_table({}).columns;
  const auto is_known = [&](const std::string& column) { return std::ranges::contains(known, column); };
  const bool is_marked = std::ranges::contains(columns, std::string(needs_version ? "version" : "status"));
  return columns.empty() || (is_marked && std::ranges::all_of(columns, is_known));  // Empty JSON names no columns.
} catch (const FileError&) {
  return false;
}

/// For an output of which nothing more is known.
inline Row kept_row(const Cell& scan, const Cell& output, const std::string& why) {
  return {{"scan", scan}, {"output", output}, {"status", "kept"}, {"message", why}};
}

/// Rows for other scans, and then the batch's in its order, whichever run or shard they are from.
class Report {
 public:
  Report(fs::path path, const std::vector<Job>& jobs) : path_(std::move(path)), jobs_(jobs) {
    for (const auto [number, job] : std::views::enumerate(jobs)) job_numbers_[key_of(job.scan)] = number;
  }

  /// Takes the rows that the file has. One that is no report has none.
  void load() {
    earlier_.clear();
    if (!is_report<false>(path_)) return;
    for (Row& row : rows_of(read_table(path_))) {
      const auto found = job_numbers_.find(key_of(text_in(row, "scan")));
      earlier_[found != job_numbers_.end() ? found->second : other_scans].push_back(std::move(row));
    }
  }

  /// Whether there are rows that describe that job's outputs as they are now.
  bool describes(Size job) const {
    if (!earlier_.contains(job)) return false;
    std::set<std::string> described;
    for (const Row& row : earlier_.at(job)) {
      const std::string status = text_in(row, "status");
      if (status == "failed" || status == "kept" || is_outdated(row)) return false;
      described.insert(key_of(text_in(row, "output")));
    }
    return std::ranges::all_of(jobs_[job].outputs,
                               [&](const fs::path& path) { return described.contains(key_of(path)); });
  }

  /// `written` says that the job's outputs were replaced.
  void set(Size job, Rows rows, bool written) {
    own_[job] = std::move(rows);
    if (written) replaced_.insert_range(jobs_[job].outputs | std::views::transform(key_of));
  }

  /// If `shared`, other processes may be saving their rows too. The `last` save checks earlier rows against their
  /// files.
  void save(bool shared, bool last) {
    std::optional<ReportLock> lock;
    if (shared) {
      lock.emplace(path_);
      load();
    }
    std::map<Size, Rows> by_job = own_;
    for (auto [job, rows] : earlier_) {
      if (own_.contains(job)) continue;
      for (Row& row : rows) {
        if (replaced_.contains(key_of(text_in(row, "output")))) continue;
        if (last && is_outdated(row))
          row = kept_row(row["scan"], row["output"], "the output has changed since its run");
        if (!by_job[job].empty() && by_job[job].back() == row) continue;
        by_job[job].push_back(std::move(row));
      }
    }
    write_table(path_, report_table({std::from_range, by_job | std::views::values | std::views::join}));
  }

 private:
  static constexpr Size other_scans = -1;

  /// The same for every spelling of a path, and after JSON has mended a name that is not UTF-8.
  static std::string key_of(const fs::path& path) { return json_text(identity(path).string()); }

  static std::string text_in(const Row& row, const std::string& column) {
    const auto* text = row.contains(column) ? std::get_if<std::string>(&row.at(column)) : nullptr;
    return text != nullptr ? *text : "";
  }

  /// An output that cannot be found may only be relative to another working folder.
  static bool is_outdated(const Row& row) {
    const std::string then = text_in(row, "output_fingerprint");
    return !then.empty() && fingerprint(text_in(row, "output")).value_or(then) != then;
  }

  fs::path path_;
  const std::vector<Job>& jobs_;
  std::map<std::string, Size> job_numbers_;
  std::map<Size, Rows> earlier_, own_;
  std::set<std::string> replaced_;
};

}  // namespace mrc::cli
