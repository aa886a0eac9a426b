#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "mrc/autodiff/adam.hpp"
#include "mrc/losses/adversarial.hpp"
#include "mrc/losses/patch_variance.hpp"
#include "mrc/models/generator.hpp"
#include "mrc/training/dataset.hpp"

namespace mrc {

/// Training has blown up. The trainer that threw this is of no further use.
class Diverged : public Error {
 public:
  using Error::Error;
};

struct TrainingLosses {
  double distance = 0;  ///< The critics' Wasserstein estimate, which falls as the generator improves.
  double penalty = 0;
  double adversarial = 0;
  double patch_variance = 0;
};

/// The networks and their optimisers. Step n draws its randomness from the seed and n alone, so a checkpoint needs
/// no random state.
template <Backend B>
class Trainer {
 public:
  using T = typename B::Scalar;

  /// Starts from random weights. `data` must outlive the trainer.
  Trainer(B& backend, const Dataset& data, const ModelSettings& model, const TrainingSettings& settings)
      : data_(&data),
        model_(model),
        settings_(settings),
        tape_(backend),
        generator_(backend, model),
        critics_(backend, model),
        generator_adam_(backend, {&generator_.parameters()}),
        critic_adam_(backend, {&critics_.parameters()}) {
    settings.check();
    detail::require(data.size() > 0 && data.cloud_size() == model.points(), "Trainer: expected clouds of ",
                    model.points(), " points, got ", data.size(), " clouds of ", data.cloud_size());
    summary_ = data.summary(settings);
    Random random(settings.seed);
    generator_.parameters().randomise(random);
    critics_.parameters().randomise(random);
    generator_adam_.set_rate(0, settings.rate);
    critic_adam_.set_rate(0, settings.rate);
  }

  /// Continues a run. Throws mrc::Error if that run had other data.
  Trainer(B& backend, const Dataset& data, const Checkpoint& from)
      : Trainer(backend, data, from.prior.model, from.prior.training) {
    data.check_same(from.prior);
    steps_ = from.prior.steps;
    generator_.parameters().load(*from.prior.weights);
    critics_.parameters().load(*from.prior.weights);
    generator_adam_.load(from.optimiser, steps_);
    critic_adam_.load(from.optimiser, steps_ * settings_.critic_steps);
  }

  Size steps() const { return steps_; }
  const TrainingLosses& losses() const { return losses_; }

  /// The critic steps, then one generator step. Throws Diverged.
  void step() {
    Random random(settings_.seed, ++steps_);
    for (Size i = 0; i < settings_.critic_steps; ++i) critic_step(random);
    generator_step(random);
  }

  void critic_step(Random& random) {
    tape_.reset();
    const Size batch = settings_.batch;
    const Clouds<B> real{tape_.upload(data_->sample<T>(settings_, random).data(), batch * model_.points(), 3), batch};
    const Clouds<B> fake = generate(random);
    std::vector<T> mix(batch);
    for (T& share : mix) share = static_cast<T>(random.uniform());

    const CriticLoss<B> loss =
        critic_loss(critics_, resolutions(real, critics_.size()), resolutions(fake, critics_.size()),
                    tape_.upload(mix.data(), batch, 1), settings_.penalty_weight);
    critic_adam_.minimise(loss.total);
    losses_.distance = checked(loss.distance, "the critics' distance");
    losses_.penalty = checked(loss.penalty, "the gradient penalty");
  }

  void generator_step(Random& random) {
    tape_.reset();
    const Clouds<B> fake = generate(random);
    const Var<B> adversarial = adversarial_loss(critics_, resolutions(fake, critics_.size()));
    const Var<B> unevenness = patch_variance(fake);
    generator_adam_.minimise(adversarial + settings_.patch_weight * unevenness);
    losses_.adversarial = checked(adversarial, "the generator's loss");
    losses_.patch_variance = checked(unevenness, "the patch variance");
  }

  /// Throws Diverged rather than return networks that have blown up.
  Prior prior() {
    // The losses were taken before the last updates, so look at what those did.
    tape_.reset();
    Random random(settings_.seed);
    const Clouds<B> fake = generate(random);
    checked(mean(square(fake.xyz)), "the generated points' mean square");
    checked(adversarial_loss(critics_, resolutions(fake, critics_.size())), "the generator's loss");

    NamedTensors weights;
    generator_.parameters().save(weights);
    critics_.parameters().save(weights);
    return {model_, settings_, summary_, steps_, std::make_shared<const NamedTensors>(finite(std::move(weights)))};
  }

  /// Likewise.
  Checkpoint checkpoint() {
    NamedTensors optimiser;
    generator_adam_.save(optimiser);
    critic_adam_.save(optimiser);
    return {prior(), finite(std::move(optimiser))};
  }

 private:
  Clouds<B> generate(Random& random) {
    const Size batch = settings_.batch, width = model_.latent_size();
    return generator_(tape_.upload(random.normals<T>(batch * width).data(), batch, width));
  }

  double checked(const Var<B>& scalar, const char* what) const {
    constexpr double limit = 1e6;  // With clouds within (-1, 1) and slopes near 1, healthy values are far below this.
    const double value = to_host(scalar)[0];
    if (!(std::abs(value) < limit))
      throw Diverged(detail::join("training diverged at step ", steps_, ": ", what, " is ", value));
    return value;
  }

  NamedTensors finite(NamedTensors tensors) const {
    for (const auto& [name, tensor] : tensors) {
      if (!tensor.is_finite())
        throw Diverged(detail::join("training diverged at step ", steps_, ": ", name, " is not finite"));
    }
    return tensors;
  }

  const Dataset* data_;
  ModelSettings model_;
  TrainingSettings settings_;
  DataSummary summary_;
  Size steps_ = 0;
  TrainingLosses losses_;
  Tape<B> tape_;
  Generator<B> generator_;
  Discriminators<B> critics_;
  Adam<B> generator_adam_, critic_adam_;
};

}  // namespace mrc
