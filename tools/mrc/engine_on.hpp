#pragma once

#include <memory>
#include <utility>

#include "engine.hpp"
#include "mrc/completion/calibrate_traits.hpp"
#include "mrc/models/compact/calibrate.hpp"
#include "mrc/models/compact/trainer.hpp"
#include "mrc/models/paper/trainer.hpp"

namespace mrc::cli {

template <Backend B>
class EngineOn final : public Engine {
 public:
  template <class... Arguments>
  explicit EngineOn(Arguments... arguments) : backend_(arguments...) {}

  Complete completer(const Prior& prior, const CompletionSettings& settings) override {
    return [completer = std::make_shared<Completer<B>>(backend_, prior, settings)](
               const Scan& scan, const InversionCallback& callback, Size variant) {
      return (*completer)(points(scan), callback, variant);
    };
  }

  Latents latents(const Prior& prior, const CompletionSettings& settings) override {
    const auto space = std::make_shared<LatentSpace<B>>(backend_, prior, settings);
    return {[space](Random& random) { return space->sample(random); },
            [space](const Scan& scan) { return space->fit(points(scan)); },
            [space](const LatentShape& shape) { return space->draw(shape); }};
  }

  Prior train(const Dataset& data, TrainingJob job, const TrainingCallback& callback) override {
    if (const auto* paper = std::get_if<PaperRecipe>(&job.recipe))
      return train_with<PaperTrainer<B>>(data, *paper, job, callback);
    return train_with<CompactTrainer<B>>(data, std::get<CompactRecipe>(job.recipe), job, callback);
  }

  Prior calibrated(const Prior& prior, const Dataset& data) override {
    return calibrate_traits(backend_, calibrate(backend_, prior, data), data);
  }

 private:
  template <class AnyTrainer, class AnyRecipe>
  Prior train_with(const Dataset& data, const AnyRecipe& recipe, TrainingJob& job, const TrainingCallback& callback) {
    const auto trainer = job.resumed ? std::make_unique<AnyTrainer>(backend_, data, *job.resumed)
                                     : std::make_unique<AnyTrainer>(backend_, data, recipe);
    if (job.adapted) trainer->adapt(*job.adapted);
    job.resumed.reset();
    return pretrain(*trainer, job.run, callback);
  }

  B backend_;
};

}  // namespace mrc::cli
