#pragma once

#include <mutex>

#include "complete/job.hpp"

namespace mrc::cli {

/// Gathers what the workers find, and tells the user. Any thread may call it.
class Tally {
 public:
  Tally(const CompleteOptions& options, const Batch& batch, Report& report, Size jobs)
      : options_(options), batch_(batch), report_(report), jobs_(jobs), console_(options.quiet) {}

  /// Calls `work(progress)` for the outcome. Whatever goes wrong fails only that scan.
  template <class Work>
  void attempt(const Task& task, const Work& work) {
    const fs::path& scan = batch_.jobs[task.job].scan;
    const auto progress = [&](double share) {
      const std::scoped_lock lock(mutex_);
      console_.progress_bar(static_cast<double>(done_) + share, jobs_, "scans");
      return !interrupted;
    };
    Outcome outcome;
    std::string failure;
    try {
      if (interrupted) throw Error("interrupted");
      outcome = work(progress);
    } catch (const std::exception& error) {
      failure = (dynamic_cast<const FileError*>(&error) != nullptr ? "" : scan.string() + ": ") + message_of(error);
      outcome = {{Row{{"scan", scan.string()}, {"status", "failed"}, {"message", failure}}}, {Preview{}}};
    }

    const std::scoped_lock lock(mutex_);
    if (!failure.empty() || !outcome.warnings.empty()) console_.clear();
    if (!failure.empty() && (code_ == done || !interrupted)) print_error(failure);
    if (!failure.empty()) code_ = input_failed;
    for (const std::string& warning : outcome.warnings) print_warning(scan.string() + ": " + warning);
    for (const std::string& note : outcome.notes) console_.note(note);
    record(task, std::move(outcome));
  }

  ExitCode finish() {
    console_.clear();
    if (!options_.report.empty()) report_.save(options_.shard.second > 1);
    if (batch_.page.empty()) return code_;
    Rows rows;
    std::vector<Preview> previews;
    for (auto& [job, result] : for_page_) {
      rows.append_range(result.rows);
      std::ranges::move(result.previews, std::back_inserter(previews));
    }
    write_page(batch_.page, report_table(std::move(rows)), previews);
    console_.note(batch_.page.string() + ": the preview");
    return code_;
  }

 private:
  void record(const Task& task, Outcome result) {
    ++done_;
    if (!options_.report.empty() && (task.write || !report_.has(task.job))) report_.set(task.job, result.rows);
    if (!batch_.page.empty()) for_page_[task.job] = std::move(result);
    // A run that is killed, as by a scheduler's time limit, keeps nearly all its rows.
    if (options_.report.empty() || seconds_since(saved_at_) < 60 || fs::is_other(options_.report)) return;
    saved_at_ = Clock::now();
    report_.save(options_.shard.second > 1);
  }

  const CompleteOptions& options_;
  const Batch& batch_;
  Report& report_;
  Size jobs_, done_ = 0;
  Console console_;
  std::mutex mutex_;
  std::map<Size, Outcome> for_page_;
  Clock::time_point saved_at_ = Clock::now();
  ExitCode code_ = done;
};

}  // namespace mrc::cli
