#pragma once

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>

#include "mrc/prior/prior_file.hpp"
#include "mrc/training/divergence.hpp"

namespace mrc {

/// When training ends, and how it is saved on the way. At least one of the limits must be set.
struct TrainingRun {
  static constexpr Size unlimited = std::numeric_limits<Size>::max();

  Size steps = unlimited;                                    ///< In all, counting those before a resume.
  double seconds = std::numeric_limits<double>::infinity();  ///< For this call alone.
  std::filesystem::path checkpoint = {};                     ///< None is written if this is empty.
  double seconds_between_checkpoints = 60;

  bool has_limit() const { return steps != unlimited || std::isfinite(seconds); }
};

struct TrainingProgress {
  Size steps = 0;
  Losses losses;
  double seconds_spent = 0;
  double seconds_left = 0;
  std::optional<Prior> saved = {};  ///< The prior in the checkpoint that this step wrote, if it wrote one.
};

/// Called after each step. Returning false ends the run as a limit would.
using TrainingCallback = std::function<bool(const TrainingProgress&)>;

/// Trains until a limit is reached, and leaves a checkpoint of the end. If it throws Diverged, the checkpoint on disk
/// is the last good one.
template <class AnyTrainer>
Prior pretrain(AnyTrainer& trainer, const TrainingRun& run, const TrainingCallback& callback = {}) {
  detail::require(run.has_limit(), "pretrain: the run has no limit");
  const auto began = std::chrono::steady_clock::now();
  const auto elapsed = [&] { return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count(); };
  const auto save = [&] {
    Checkpoint checkpoint = trainer.checkpoint();
    if (run.steps != TrainingRun::unlimited) checkpoint.last_step = run.steps;
    save_checkpoint(run.checkpoint, checkpoint);
    return checkpoint.prior;
  };
  const Size first_step = trainer.steps();
  double saved_at = 0, seconds_per_step = 0;

  while (trainer.steps() < run.steps && elapsed() + seconds_per_step < run.seconds) {
    trainer.step(
        std::max(static_cast<double>(trainer.steps()) / static_cast<double>(run.steps), elapsed() / run.seconds));
    std::optional<Prior> saved;
    if (!run.checkpoint.empty() && elapsed() - saved_at >= run.seconds_between_checkpoints) {
      saved = save();
      saved_at = elapsed();
    }
    const double spent = elapsed();
    seconds_per_step = spent / static_cast<double>(trainer.steps() - first_step);
    const double left =
        std::min(run.seconds - spent, seconds_per_step * static_cast<double>(run.steps - trainer.steps()));
    if (callback && !callback({trainer.steps(), trainer.losses(), spent, std::max(left, 0.0), saved})) break;
  }
  return run.checkpoint.empty() ? trainer.prior() : save();
}

}  // namespace mrc
