#pragma once

#include <mutex>

#include "complete/job.hpp"

namespace mrc::cli {

/// Gathers what the workers find, and tells the user. Any thread may call it.
class Tally {
 public:
  /// `origin` has the cells that say what made a row.
  Tally(const CompleteOptions& options, const Batch& batch, Report& report, Row origin, Size jobs)
      : options_(options),
        batch_(batch),
        report_(report),
        origin_(std::move(origin)),
        jobs_(jobs),
        console_(options.quiet) {}

  /// Calls `work(progress)` for the outcome. Whatever goes wrong fails only that scan.
  template <class Work>
  void attempt(Size job, const Work& work) {
    const fs::path& scan = batch_.jobs[job].scan;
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
    record(job, std::move(outcome), failure.empty() && !batch_.jobs[job].skipped);
  }

  ExitCode finish() {
    console_.clear();
    if (!options_.report.empty()) report_.save(options_.shard.second > 1, true);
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
  void record(Size job, Outcome outcome, bool written) {
    ++done_;
    for (Row& row : outcome.rows) {
      if (row["status"] != Cell("kept")) row.insert_range(origin_);
    }
    const bool has_true_rows = batch_.jobs[job].skipped && report_.describes(job);
    if (!options_.report.empty() && !has_true_rows) report_.set(job, outcome.rows, written);
    if (!batch_.page.empty()) for_page_[job] = std::move(outcome);
    // A run that is killed, as by a scheduler's time limit, keeps nearly all its rows.
    if (options_.report.empty() || seconds_since(saved_at_) < 60 || fs::is_other(options_.report)) return;
    saved_at_ = Clock::now();
    try {
      report_.save(options_.shard.second > 1, false);
    } catch (const FileError& error) {
      print_warning(error.what());  // The last save may yet succeed.
    }
  }

  const CompleteOptions& options_;
  const Batch& batch_;
  Report& report_;
  Row origin_;
  Size jobs_, done_ = 0;
  Console console_;
  std::mutex mutex_;
  std::map<Size, Outcome> for_page_;
  Clock::time_point saved_at_ = Clock::now();
  ExitCode code_ = done;
};

}  // namespace mrc::cli
