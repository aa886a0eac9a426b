#pragma once

// This header needs Qhull.

#include <memory>

#include "mrc/completion/calibrate_traits.hpp"
#include "mrc/engine/engine.hpp"
#include "mrc/engine/staged_trainer.hpp"

namespace mrc {
namespace detail {

template <Backend B>
class EngineOn final : public Engine {
 public:
  template <class... Arguments>
  explicit EngineOn(Arguments... arguments) : backend_(arguments...) {}

  Complete completer(const Prior& prior, const CompletionSettings& settings) override {
    const auto completer = std::make_shared<Completer<B>>(backend_, prior, settings);
    return [completer](const Scan& scan, const InversionCallback& callback, Size variant, double floor) {
      return (*completer)(points(scan), callback, variant, floor);
    };
  }

  Latents latents(const Prior& prior, const CompletionSettings& settings) override {
    const auto space = std::make_shared<LatentSpace<B>>(backend_, prior, settings);
    return {[space](Random& random) { return space->sample(random); },
            [space](const Scan& scan) { return space->fit(points(scan)); },
            [space](const LatentShape& shape) { return space->draw(shape); }};
  }

  Prior pretrained(const Dataset& data, TrainingOptions options, const TrainingCallback& callback) override {
    const auto* resumed = std::get_if<Checkpoint>(&options.start);
    const auto run = [&](auto trainer) {
      if (const auto* adapted = std::get_if<Prior>(&options.start)) trainer.adapt(*adapted);
      options.start = std::monostate{};  // A checkpoint is as large as the trainer.
      return pretrain(trainer, options.run, callback);
    };
    if (options.sparse) {
      const auto* guide = std::get_if<CompactRecipe>(&options.recipe);
      require(guide != nullptr, "only the compact model can guide a sparse one");
      return run(resumed != nullptr ? StagedTrainer<B>(backend_, data, *resumed, spare_threads())
                                    : StagedTrainer<B>(backend_, data, *guide, *options.sparse, spare_threads()));
    }
    return std::visit(
        [&]<class AnyRecipe>(const AnyRecipe& recipe) {
          using Trainer = TrainerFor<AnyRecipe, B>;
          return run(resumed != nullptr ? Trainer(backend_, data, *resumed) : Trainer(backend_, data, recipe));
        },
        options.recipe);
  }

  Prior calibrated(const Prior& prior, const Dataset& data) override {
    // A sparse model has learnt from its guide's confidences as they are.
    const bool is_calibrated = prior.weights->contains(Calibration::confidence_tensor);
    return calibrate_traits(backend_, is_calibrated ? prior : calibrate(backend_, prior, data), data);
  }

 private:
  /// For making examples, which takes a CPU about a quarter of the time that learning from them does.
  int spare_threads() const {
    if constexpr (requires { backend_.isa(); }) {
      return backend_.threads() / 4;
    } else {
      return thread_count(0) - 1;
    }
  }

  B backend_;
};

}  // namespace detail

/// An engine on `B(arguments...)`. This call compiles every model, so give it a source file of its own.
template <Backend B, class... Arguments>
std::unique_ptr<Engine> make_engine(Arguments... arguments) {
  return std::make_unique<detail::EngineOn<B>>(arguments...);
}

}  // namespace mrc
