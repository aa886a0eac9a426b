#pragma once

#include <algorithm>
#include <memory>

#include "mrc/autodiff/muon.hpp"
#include "mrc/models/adversarial.hpp"
#include "mrc/models/compact/batch.hpp"
#include "mrc/models/compact/regularisers.hpp"
#include "mrc/training/divergence.hpp"

namespace mrc {

/// Teaches the compact model to complete scans that are made on the fly. As in the paper's trainer, step n draws its
/// randomness from the seed and n alone.
template <Backend B>
class CompactTrainer {
 public:
  /// Starts from random weights. `data` must outlive the trainer.
  CompactTrainer(B& backend, const Dataset& data, const CompactRecipe& recipe)
      : data_(&data),
        recipe_(recipe),
        tape_(backend),
        model_(backend, recipe.model),
        critics_(backend, recipe.model.critics()),
        muon_(backend, model_.parameters),
        critic_adam_(backend, {&critics_.parameters()}) {
    recipe.training.check();
    detail::require(data.size() > 0 && data.cloud_size() >= recipe.model.points(),
                    "CompactTrainer: expected clouds of ", recipe.model.points(), " or more points, got ", data.size(),
                    " clouds of ", data.cloud_size());
    summary_ = data.summary(recipe.training.placement);
    Random random(recipe.training.seed);
    model_.parameters.randomise(random);
    critics_.parameters().randomise(random);
    critic_adam_.set_rate(0, 1e-3);
  }

  /// Continues a run. Throws mrc::Error if that run had other data.
  CompactTrainer(B& backend, const Dataset& data, const Checkpoint& from)
      : CompactTrainer(backend, data, from.prior.compact()) {
    data.check_same(from.prior);
    adapt(from.prior);
    steps_ = from.prior.steps;
    muon_.load(from.optimiser, steps_);
    critic_adam_.load(from.optimiser, steps_ - steps_ / latent_only_period);
  }

  /// Takes the weights of a prior of the same model, to carry on from them on this trainer's data.
  void adapt(const Prior& prior) {
    model_.parameters.load(*prior.weights);
    if (prior.compact().model.discriminators == critics_.size()) critics_.parameters().load(*prior.weights);
  }

  Size steps() const { return steps_; }
  const Losses& losses() const { return losses_; }

  /// `progress` through the run, from 0 to 1, sets the rate. Throws Diverged.
  void step(double progress) {
    const CompactTraining& settings = recipe_.training;
    Random random(settings.seed, ++steps_);
    tape_.reset();
    // Now and then the latent of a complete cloud must draw it alone, so that it describes the whole shape.
    const bool latent_only = steps_ % latent_only_period == 0;
    const auto [scans, truth] = draw_batch(tape_, *data_, settings, random);
    const Encoding<B> code =
        model_.encode(farthest_points(latent_only ? truth.clouds : scans, recipe_.model.scan_points));
    const DecoderOutput<B> output = model_.decode(code.latent, latent_only ? nullptr : &code.patches);

    const CompletionLoss<B> loss = completion_loss(output, truth, settings);
    Var<B> total = loss.total();
    if (settings.normal_weight > 0 || settings.curvature_weight > 0) {
      const SurfaceLoss<B> surface = surface_loss(output.levels[0], output.levels[1], truth.clouds);
      total = total + settings.normal_weight * surface.normal + settings.curvature_weight * surface.curvature;
    }
    if (critics_.size() > 0 && !latent_only) {
      total = add_scaled(total, settings.adversarial_weight, critic_step(output.levels[0], truth.clouds, random));
    }
    constexpr double warm_up_steps = 50, decay_share = 0.7;
    const double ramp = std::min({static_cast<double>(steps_) / warm_up_steps, 1.0, (1 - progress) / decay_share});
    muon_.minimise(latent_only ? latent_only_weight * total : total, settings.rate * ramp);

    const double distance = checked(loss.reconstruction, "the reconstruction loss", steps_);
    const double entropy = checked(loss.confidence, "the confidence loss", steps_);
    if (!latent_only) losses_.follow({{"distance", 100 * distance}, {"confidence", entropy}});
  }

  /// Not yet calibrated; see calibrate.hpp. Throws Diverged rather than return a model that has blown up.
  Prior prior() {
    tape_.reset();
    Random random(recipe_.training.seed);
    const Encoding<B> code = model_.encode(
        farthest_points(draw_batch(tape_, *data_, recipe_.training, random).scans, recipe_.model.scan_points));
    checked(mean(square(model_.decode(code.latent, &code.patches).levels[0].xyz)), "the generated points' mean square",
            steps_);
    return {recipe_, summary_, steps_,
            std::make_shared<const NamedTensors>(saved(steps_, model_.parameters, critics_.parameters()))};
  }

  Checkpoint checkpoint() { return {prior(), saved(steps_, muon_, critic_adam_)}; }

 private:
  static constexpr Size latent_only_period = 16;
  static constexpr double latent_only_weight = 0.3;

  /// One step for the discriminators; returns what the generator then pays.
  Var<B> critic_step(const Clouds<B>& generated, const Clouds<B>& truth, Random& random) {
    const Resolutions<B> fake = resolutions(generated, critics_.size());
    const Resolutions<B> real = resolutions(farthest_points(truth, generated.size()), critics_.size());
    critic_adam_.minimise(critic_loss(critics_, real, fake, random_blends(tape_, truth.count, random), 10).total);
    return adversarial_loss(critics_, fake);
  }

  const Dataset* data_;
  CompactRecipe recipe_;
  DataSummary summary_;
  Size steps_ = 0;
  Losses losses_;
  Tape<B> tape_;
  CompactModel<B> model_;
  Discriminators<B> critics_;
  Muon<B> muon_;
  Adam<B> critic_adam_;
};

}  // namespace mrc
