#pragma once

#include <ranges>

#include "cuda/cases/outcome.hpp"
#include "mrc/completion/completer.hpp"
#include "mrc/models/compact/network.hpp"
#include "mrc/models/paper/inverter.hpp"
#include "mrc/models/sparse/loss.hpp"
#include "support/small_model.hpp"
#include "support/sparse_cells.hpp"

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

inline std::vector<double> loss_values(const Losses& losses) {
  std::vector<double> values;
  values.reserve(losses.entries.size());
  for (const Losses::Entry& entry : losses.entries) values.push_back(entry.value);
  return values;
}

struct CompactCase {
  template <class B>
  Outcome operator()(B& backend) const {
    const Dataset data = cartons(backend, 80);
    CompactTrainer trainer(backend, data, small_compact());
    trainer.step(0);
    const Checkpoint checkpoint = trainer.checkpoint();
    CompactNetwork network(backend, checkpoint.prior);
    const DecodedPoints guesses = network.decode(network.encode({carton_scan(30), carton_scan(20)}), 2);
    std::vector<float> xyz;
    append_coordinates(xyz, guesses.points, std::ssize(guesses.points));
    Outcome outcome;
    outcome.add("losses", loss_values(trainer.losses()), accumulated_rounding);
    outcome.add("gradients", joined(checkpoint.optimiser, "optimiser"), accumulated_rounding);
    outcome.add("points", xyz, accumulated_rounding);
    outcome.add("logits", guesses.logits, accumulated_rounding);
    return outcome;
  }
};

/// The default settings, except that an untrained prior's guesses are all taken.
struct CompletionCase {
  template <class B>
  Outcome operator()(B& backend) const {
    Completer completer(backend, untrained_compact_prior(backend), {.min_confidence = 0, .refuse_foreign = false});
    const Completion completion = completer(points(carton_scan(60)));
    const auto coordinates = [](const auto& cloud) { return std::ranges::to<std::vector>(std::views::join(cloud)); };
    Outcome outcome;
    outcome.add("added", std::vector{std::ssize(completion.points) - completion.measured}, exact);
    outcome.add("points", coordinates(completion.points), accumulated_rounding);
    outcome.add("generated", coordinates(completion.generated), accumulated_rounding);
    outcome.add("confidences", completion.generated_confidences, accumulated_rounding);
    return outcome;
  }
};

/// The forward and backward pass on half of a sheet.
struct SparseCase {
  template <class B>
  Outcome operator()(B& backend) const {
    const SparseSettings model = small_sparse().model;
    const std::vector<Point<float>> truth = wavy_sheet(40, 2), scan(truth.begin(), truth.begin() + 20);
    const CellGrid grid(model, bounds(scan), 1);
    const SparseInput input = describe_scan(model, grid, scan, {});
    const std::vector<Point<float>> cells = grid.frame().enter(truth);
    const CellTree tree(build_octree(input.roots, 1, cells));
    SparseNetwork network(backend, model);
    Random random(1);
    network.parameters().randomise(random);
    Tape tape(backend);
    std::vector<Var<B>> weights;
    for (const auto& entry : network.parameters().entries()) weights.push_back(tape.variable(entry.matrix));
    const SparseOutput<B> output = network(tape, input, Teacher{&tree, true});
    tape.backward(sparse_loss(output, tree, Clouds<B>{tape.upload(points(cells).data, std::ssize(cells), 3)}).total(),
                  weights);
    std::vector<float> gradients;
    for (const Var<B>& each : weights) gradients.append_range(to_host(tape.gradient(each)));
    Outcome outcome;
    outcome.add("points", to_host(output.points), accumulated_rounding);
    outcome.add("logits", to_host(output.logits), accumulated_rounding);
    outcome.add("gradients", gradients, accumulated_rounding);
    return outcome;
  }
};

struct TrainingCase {
  Size steps;

  template <class B>
  Outcome operator()(B& backend) const {
    const Dataset data = cartons(backend, small_model().points());
    PaperTrainer trainer(backend, data, small_model(), small_training());
    Outcome outcome;
    while (trainer.steps() < steps) {
      trainer.step();
      outcome.add("losses", loss_values(trainer.losses()), accumulated_rounding);
    }
    // Adam turns a gradient that is only rounding error into a full step, which some of a critic's biases have. Its
    // second moments, the squares of all the gradients, have no such trouble.
    const Checkpoint checkpoint = trainer.checkpoint();
    outcome.add("generator", joined(*checkpoint.prior.weights, "generator"), accumulated_rounding);
    for (const std::string network : {"optimiser.generator", "optimiser.discriminator"}) {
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
