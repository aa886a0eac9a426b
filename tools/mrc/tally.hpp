#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "console.hpp"
#include "scan_worker.hpp"

namespace mrc::cli {

/// Gathers what the workers find, and tells the user. Any thread may call it.
class Tally {
 public:
  Tally(const CompleteOptions& options, const Batch& batch, Report& report, Size jobs)
      : options_(options), batch_(batch), report_(report), jobs_(jobs), console_(options.quiet) {}

  void progress(double share_of_scan) {
    const std::scoped_lock lock(mutex_);
    console_.progress_bar(static_cast<double>(done_) + share_of_scan, jobs_, "scans");
  }

  void add(const Task& task, ScanResult result) {
    const std::scoped_lock lock(mutex_);
    if (!result.warnings.empty()) console_.clear();
    for (const std::string& warning : result.warnings)
      print_warning(batch_.jobs[task.job].scan.string() + ": " + warning);
    for (const std::string& note : result.notes) console_.note(note);
    record(task, std::move(result));
  }

  void fail(const Task& task, const std::string& message) {
    const std::scoped_lock lock(mutex_);
    console_.clear();
    if (code_ == done || !interrupted()) print_error(message);
    code_ = input_failed;
    const ReportRow row{.scan = batch_.jobs[task.job].scan, .output = {}, .message = message};
    record(task, {Json::array({row.json()}), std::vector<Preview>(1), {}, {}});
  }

  ExitCode finish() {
    console_.clear();
    if (!options_.report.empty()) report_.save(options_.shard.second > 1);
    if (batch_.page.empty()) return code_;
    Json rows = Json::array();
    std::vector<Preview> previews;
    for (auto& [job, result] : for_page_) {
      rows.insert(rows.end(), result.rows.begin(), result.rows.end());
      std::ranges::move(result.previews, std::back_inserter(previews));
    }
    write_page(batch_.page, rows, previews);
    console_.note(batch_.page.string() + ": the preview");
    return code_;
  }

 private:
  void record(const Task& task, ScanResult result) {
    ++done_;
    if (!options_.report.empty() && (task.write || !report_.has(task.job))) report_.set(task.job, result.rows);
    if (!batch_.page.empty()) for_page_[task.job] = std::move(result);
    // A run that is killed, as by a scheduler's time limit, keeps nearly all its rows.
    const auto now = std::chrono::steady_clock::now();
    if (options_.report.empty() || now - saved_at_ < std::chrono::minutes(1) || fs::is_other(options_.report)) return;
    saved_at_ = now;
    report_.save(options_.shard.second > 1);
  }

  const CompleteOptions& options_;
  const Batch& batch_;
  Report& report_;
  Size jobs_, done_ = 0;
  Console console_;
  std::mutex mutex_;
  std::map<Size, ScanResult> for_page_;
  std::chrono::steady_clock::time_point saved_at_ = std::chrono::steady_clock::now();
  ExitCode code_ = done;
};

}  // namespace mrc::cli
