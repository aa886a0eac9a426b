#pragma once

#include "cuda/cases/outcome.hpp"
#include "mrc/inversion/inverter.hpp"
#include "support/small_model.hpp"

namespace mrc::test {

/// Every tensor whose name begins and ends so, end to end.
inline std::vector<float> joined(const NamedTensors& tensors, const std::string& prefix,
                                 const std::string& suffix = "") {
  std::vector<float> values;
  for (const auto& [name, tensor] : tensors) {
    if (name.starts_with(prefix) && name.ends_with(suffix))
      values.insert(values.end(), tensor.values.begin(), tensor.values.end());
  }
  return values;
}

inline constexpr double accumulated_rounding = 1e-4;

struct TrainingCase {
  Size steps;

  template <class B>
  Outcome operator()(B& backend) const {
    const Dataset data = cartons(backend, small_model().points());
    Trainer trainer(backend, data, small_model(), small_training());
    Outcome outcome;
    while (trainer.steps() < steps) {
      trainer.step();
      const TrainingLosses& losses = trainer.losses();
      outcome.add("losses", std::vector{losses.distance, losses.penalty, losses.adversarial, losses.patch_variance},
                  accumulated_rounding);
    }
    // Adam turns a gradient that is only rounding error into a full step, which some of a critic's biases have. Its
    // second moments, the squares of all the gradients, have no such trouble.
    const Checkpoint checkpoint = trainer.checkpoint();
    outcome.add("generator", joined(*checkpoint.prior.weights, "generator"), accumulated_rounding);
    for (const std::string network : {"adam.generator", "adam.discriminator"}) {
      outcome.add(network, joined(checkpoint.optimiser, network, "second_moment"), accumulated_rounding);
    }
    return outcome;
  }
};

struct InversionCase {
  std::vector<Stage> stages;
  std::uint64_t scan = 1;
  bool replayed = true;

  template <class B>
  Outcome operator()(B& backend) const {
    Inverter inverter(backend, untrained_prior(backend), {.stages = stages, .candidates = 2, .mask_neighbours = 2});
    const std::vector<Point<float>> points = carton_scan(fewest_points + 1, scan);
    const Inversion inversion = replayed ? inverter(points) : step_by_step(inverter, points);
    Outcome outcome;
    const float* const xyz = inversion.cloud.front().data();
    outcome.add("cloud", std::vector(xyz, xyz + 3 * inversion.cloud.size()), accumulated_rounding);
    outcome.add("loss", std::vector{inversion.loss}, accumulated_rounding);
    outcome.add("counts", std::vector{inversion.masked_points, inversion.steps}, exact);
    return outcome;
  }

  template <class B>
  Inversion step_by_step(Inverter<B>& inverter, const std::vector<Point<float>>& points) const {
    inverter.start(points);
    for (const Stage& stage : stages) {
      inverter.begin(stage);
      for (Size step = 0; step < stage.steps; ++step) inverter.step();
    }
    return inverter.result();
  }
};

}  // namespace mrc::test
