#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "mrc/completion/completer.hpp"
#include "mrc/completion/latent_space.hpp"
#include "mrc/engine/models.hpp"
#include "mrc/training/pretrain.hpp"

namespace mrc {

struct TrainingOptions {
  Recipe recipe = {};
  TrainingRun run = {};
  /// Random weights, a prior's weights, or a run to continue, whose own recipe then holds.
  std::variant<std::monostate, Prior, Checkpoint> start = {};
  std::optional<SparseRecipe> sparse = {};  ///< With a compact recipe: train this model too, guided by that one.

  /// With the prior's recipe, at a gentler rate.
  static TrainingOptions adapting(const Prior& prior, TrainingRun run = {}) {
    Recipe recipe = prior.recipe;
    std::visit([&](auto& each) { each.training.rate = model_traits(prior.recipe).adapting_rate; }, recipe);
    std::optional<SparseRecipe> sparse = prior.refines() ? prior.sparse : std::nullopt;
    if (sparse) sparse->training = {.rate = SparseTraining{}.rate / 4, .forced_steps = 0};
    return {recipe, std::move(run), prior, sparse};
  }

  /// A run without a limit ends at the step where the checkpoint's was to.
  static TrainingOptions resuming(Checkpoint checkpoint, TrainingRun run = {}) {
    if (!run.has_limit() && checkpoint.last_step > 0) run.steps = checkpoint.last_step;
    const Prior prior = checkpoint.prior;
    return {prior.recipe, std::move(run), std::move(checkpoint), prior.sparse};
  }

  /// An empty data set that keeps as much of each cloud as these models need.
  Dataset dataset(Axis up = Axis::z) const {
    constexpr Size dense_points = 32768;
    return Dataset(model_traits(recipe).cloud_size, up, sparse ? dense_points : 0);
  }
};

/// A back end whose type is hidden, so that the networks are compiled only where `make_engine` is called.
/// One thread uses it at a time, and the functions that it returns must not outlive it.
class Engine {
 public:
  using Scan = std::vector<Point<double>>;
  /// A Completer's call.
  using Complete = std::function<Completion(const Scan&, const InversionCallback&, Size variant, double floor)>;

  /// A LatentSpace's calls.
  struct Latents {
    std::function<LatentShape(Random&)> sample;
    std::function<LatentShape(const Scan&)> fit;
    std::function<Scan(const LatentShape&)> draw;
  };

  virtual ~Engine() = default;
  virtual Complete completer(const Prior& prior, const CompletionSettings& settings) = 0;
  virtual Latents latents(const Prior& prior, const CompletionSettings& settings) = 0;
  virtual Prior pretrained(const Dataset& data, TrainingOptions options, const TrainingCallback& callback) = 0;
  virtual Prior calibrated(const Prior& prior, const Dataset& data) = 0;
};

/// Trains, adapts or resumes, and then calibrates. `data` began as `options.dataset()`.
/// A run that the callback stops is not calibrated. Throws Diverged.
inline Prior train(Engine& engine, const Dataset& data, TrainingOptions options,
                   const TrainingCallback& callback = {}) {
  bool stopped = false;
  const Prior prior = engine.pretrained(data, std::move(options), [&](const TrainingProgress& progress) {
    stopped = callback && !callback(progress);
    return !stopped;
  });
  return model_traits(prior.recipe).has_encoder && !stopped ? engine.calibrated(prior, data) : prior;
}

}  // namespace mrc
