#pragma once

#include <memory>

#include "mrc/autodiff/adam.hpp"
#include "mrc/models/adversarial.hpp"
#include "mrc/models/paper/generator.hpp"
#include "mrc/models/paper/patch_variance.hpp"
#include "mrc/training/dataset.hpp"
#include "mrc/training/divergence.hpp"

namespace mrc {

/// The paper's networks and their optimisers. Step n draws its randomness from the seed and n alone, so a checkpoint
/// needs no random state.
template <Backend B>
class PaperTrainer {
 public:
  using T = B::Scalar;

  /// Starts from random weights. `data` must outlive the trainer.
  PaperTrainer(B& backend, const Dataset& data, const PaperSettings& model, const PaperTraining& settings)
      : data_(&data),
        model_(model),
        settings_(settings),
        tape_(backend),
        generator_(backend, model),
        critics_(backend, model.critics()),
        generator_adam_(backend, {&generator_.parameters()}),
        critic_adam_(backend, {&critics_.parameters()}) {
    settings.check();
    detail::require(data.size() > 0 && data.cloud_size() == model.points(), "PaperTrainer: expected clouds of ",
                    model.points(), " points, got ", data.size(), " clouds of ", data.cloud_size());
    summary_ = data.summary(settings.placement);
    Random random(settings.seed);
    generator_.parameters().randomise(random);
    critics_.parameters().randomise(random);
    generator_adam_.set_rate(0, settings.rate);
    critic_adam_.set_rate(0, settings.rate);
  }

  PaperTrainer(B& backend, const Dataset& data, const PaperRecipe& recipe)
      : PaperTrainer(backend, data, recipe.model, recipe.training) {}

  /// Continues a run. Throws mrc::Error if that run had other data.
  PaperTrainer(B& backend, const Dataset& data, const Checkpoint& from)
      : PaperTrainer(backend, data, from.prior.paper()) {
    data.check_same(from.prior);
    steps_ = from.prior.steps;
    adapt(from.prior);
    generator_adam_.load(from.optimiser, steps_);
    critic_adam_.load(from.optimiser, steps_ * settings_.critic_steps);
  }

  /// Takes the weights of a prior of the same model, to carry on from them on this trainer's data.
  void adapt(const Prior& prior) {
    generator_.parameters().load(*prior.weights);
    critics_.parameters().load(*prior.weights);
  }

  Size steps() const { return steps_; }
  const Losses& losses() const { return losses_; }

  /// The critic steps, then one generator step. The rate does not follow the run's progress. Throws Diverged.
  void step(double /*progress*/ = 0) {
    Random random(settings_.seed, ++steps_);
    for (Size i = 0; i < settings_.critic_steps; ++i) critic_step(random);
    generator_step(random);
  }

  void critic_step(Random& random) {
    tape_.reset();
    const Size batch = settings_.batch;
    const Clouds<B> real{
        tape_.upload(data_->sample<T>(batch, settings_.placement, random).data(), batch * model_.points(), 3), batch};
    const Clouds<B> fake = generate(random);

    const CriticLoss<B> loss =
        critic_loss(critics_, resolutions(real, critics_.size()), resolutions(fake, critics_.size()),
                    random_blends(tape_, batch, random), settings_.penalty_weight);
    critic_adam_.minimise(loss.total);
    distance_ = checked(loss.distance, "the critics' distance", steps_);
    penalty_ = checked(loss.penalty, "the gradient penalty", steps_);
  }

  void generator_step(Random& random) {
    tape_.reset();
    const Clouds<B> fake = generate(random);
    const Var<B> adversarial = adversarial_loss(critics_, resolutions(fake, critics_.size()));
    const Var<B> unevenness = patch_variance(fake);
    generator_adam_.minimise(adversarial + settings_.patch_weight * unevenness);
    losses_.follow({{"distance", distance_},
                    {"penalty", penalty_},
                    {"generator", checked(adversarial, "the generator's loss", steps_)},
                    {"patches", checked(unevenness, "the patch variance", steps_)}});
  }

  /// Throws Diverged rather than return networks that have blown up.
  Prior prior() {
    // The losses were taken before the last updates, so look at what those did.
    tape_.reset();
    Random random(settings_.seed);
    const Clouds<B> fake = generate(random);
    checked(mean(square(fake.xyz)), "the generated points' mean square", steps_);
    checked(adversarial_loss(critics_, resolutions(fake, critics_.size())), "the generator's loss", steps_);
    return {PaperRecipe{model_, settings_}, summary_, steps_,
            std::make_shared<const NamedTensors>(saved(steps_, generator_.parameters(), critics_.parameters()))};
  }

  Checkpoint checkpoint() { return {prior(), saved(steps_, generator_adam_, critic_adam_)}; }

 private:
  Clouds<B> generate(Random& random) {
    const Size batch = settings_.batch, width = model_.latent_size();
    return generator_(tape_.upload(random.normals<T>(batch * width).data(), batch, width));
  }

  const Dataset* data_;
  PaperSettings model_;
  PaperTraining settings_;
  DataSummary summary_;
  Size steps_ = 0;
  double distance_ = 0, penalty_ = 0;
  Losses losses_;
  Tape<B> tape_;
  Generator<B> generator_;
  Discriminators<B> critics_;
  Adam<B> generator_adam_, critic_adam_;
};

}  // namespace mrc
