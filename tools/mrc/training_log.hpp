#pragma once

#include <chrono>

#include "engine.hpp"
#include "loss_curves.hpp"

namespace mrc::cli {

/// What a user watches a run by: losses.csv, losses.png and samples.png. They have a folder of their own, because a
/// CSV file among the training clouds would be taken for one of them.
class TrainingLog {
 public:
  /// Keeps the rows up to `first_step`. Throws UsageError if files that it did not write are in the way.
  TrainingLog(const fs::path& folder, Size first_step);

  void record(const TrainingProgress& progress);

  /// Before the `last` call, the pictures are skipped as often as keeps them to 2% of the run's time.
  /// A failure only warns, since the training is worth more than its log.
  void write(Engine& engine, const Prior& prior, const Dataset& data, bool last);

 private:
  fs::path table_, chart_, samples_;
  LossCurves curves_;
  double earlier_seconds_ = 0;
  bool last_row_stays_ = true;
  std::chrono::steady_clock::time_point pictures_due_;
};

}  // namespace mrc::cli
