#pragma once

// The benchmarks, for any back end. torch_baseline.py and torch_best.py time the same work in PyTorch.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "mrc/completion/completer.hpp"
#include "mrc/models/compact/trainer.hpp"
#include "mrc/models/paper/trainer.hpp"
#include "mrc/prior/prior_file.hpp"
#include "mrc/shapes/carton.hpp"
#include "mrc/shapes/plant.hpp"

namespace mrc::bench {

/// Times `work` after a first call, waiting for the back end each time. One call does `repeats` of the row's unit.
template <class B, class Work>
void time(benchmark::State& state, B& backend, const Work& work, Size repeats = 1) {
  const auto run = [&] {
    work();
    if constexpr (requires { backend.synchronize(); }) backend.synchronize();
  };
  run();
  while (state.KeepRunningBatch(repeats)) run();
}

template <class B>
Dataset cartons(B& backend) {
  Dataset data(2048);
  Random random(0);
  for (int i = 0; i < 16; ++i) data.add(backend, carton(random, data.cloud_size()));
  return data;
}

// A step skips the points that the mask hides, and an untrained generator's tight clumps would hide nearly all. So the
// branches are widened until its points spread out, as in the PyTorch baseline, and the scan is half of a sample.
inline Prior spread_out(Prior prior) {
  NamedTensors weights = *prior.weights;
  Random random(2);
  for (auto& [name, tensor] : weights) {
    if (!name.ends_with(".branch")) continue;
    const double bound = std::sqrt(3.0 / static_cast<double>(tensor.cols));
    for (float& value : tensor.values) value = static_cast<float>(random.uniform(-bound, bound));
  }
  prior.weights = std::make_shared<const NamedTensors>(std::move(weights));
  return prior;
}

template <class B>
void inversion_step(benchmark::State& state) {
  B backend;
  const Dataset data = cartons(backend);
  const Prior prior = spread_out(PaperTrainer(backend, data, PaperRecipe{}).prior());
  Inverter inverter(backend, prior, {.candidates = 16});
  Random random(0);  // Its first draws are the first candidate, so the search starts from the scan's own shape.
  std::vector<Point<float>> scan = inverter.draw(random.normals<float>(prior.paper().model.latent_size()));
  std::ranges::sort(scan);
  scan.resize(1024);
  const double noise = bounds(scan).diagonal() / 1000;
  for (Point<float>& point : scan) point[2] += static_cast<float>(noise * random.normal());
  inverter.start(scan);
  inverter.begin({1, 1e-9, 1e-9});  // So small that the mask, and with it the work, stays the same.
  constexpr Size steps = Inverter<B>::steps_between_calls;
  time(state, backend, [&] { backend.replay(steps, [&] { inverter.step(); }); }, steps);
  state.counters["masked_points"] = static_cast<double>(inverter.result().masked_points);
}

template <class B, void (PaperTrainer<B>::*Step)(Random&)>
void paper_training_step(benchmark::State& state) {
  B backend;
  const Dataset data = cartons(backend);
  PaperTrainer trainer(backend, data, PaperRecipe{.training = {.batch = 16}});
  Random random(0);
  time(state, backend, [&] { (trainer.*Step)(random); });
}

template <class B>
void compact_training_step(benchmark::State& state) {
  B backend;
  const Dataset data = cartons(backend);
  CompactTrainer trainer(backend, data, CompactRecipe{});
  time(state, backend, [&] { trainer.step(0); });
}

template <class B, Preset preset, bool refined = false>
void completion(benchmark::State& state) {
  B backend;
  Random random(3);
  const std::vector<Point<double>> shape = plant(random, 6000, PlantForm::grass);
  const std::vector<Point<double>> scan =
      degrade(shape, bounds(shape).diagonal() / 200, {0, 1, 0, 0.002}, random).points;
  Prior prior = load_prior(MRC_PRIORS_DIR "/plant.safetensors");
  if (!refined) prior.sparse.reset();
  Completer completer(backend, prior, CompletionSettings::preset(preset));
  time(state, backend, [&] { completer(points(scan)); });
  state.counters["scan_points"] = static_cast<double>(scan.size());
}

struct Kernel {
  std::string name;
  Size k = 1;
};
inline std::vector<Kernel> kernels() { return {{"chamfer"}, {"knn5", 5}, {"knn16", 16}, {"fps"}}; }

/// Two sets of `count` normally distributed points, one after the other.
inline std::vector<float> kernel_inputs(Size count) { return Random(4).normals<float>(2 * count * 3); }

/// On `clouds` clouds of `size` points. Every call builds its index anew.
template <class B>
void time_kernel(benchmark::State& state, B& backend, const Kernel& kernel, Size clouds, Size size,
                 bool with_gradient) {
  const Size total = clouds * size, entries = total * std::max<Size>(kernel.k, 2);
  const auto xyz = to_backend(backend, kernel_inputs(total));
  const Points<float> a = points(xyz.data(), total).split(clouds),
                      b = points(xyz.data() + 3 * total, total).split(clouds);
  const Buffer<float> distances(backend, entries), losses(backend, clouds), gradient(backend, total * 3);
  const Buffer<Index> indices(backend, entries);
  const NeighbourArrays<float> there{distances.data(), indices.data()},
      back{distances.data() + total, indices.data() + total};
  const auto call = [&] {
    if (kernel.name == "chamfer") {
      backend.chamfer(a, b, ChamferKind::squared,
                      {there, back, losses.data(), with_gradient ? gradient.data() : nullptr});
    } else if (kernel.name == "fps") {
      backend.farthest_points(a, std::min<Size>(size / 4, 4096), 0, indices.data());
    } else {
      backend.knn(a, b, kernel.k, there);
    }
  };
  // On a GPU, short calls run back to back as a graph, so that the row does not time the wait for each.
  const Size calls = requires { backend.synchronize(); } ? std::clamp<Size>(4'000'000 / total, 1, 200) : 1;
  time(state, backend, [&] { backend.replay(calls, call); }, calls);
}

template <class Row>
auto* add_row(const std::string& name, const Row& row) {
  return benchmark::RegisterBenchmark(name.c_str(), row)->Unit(benchmark::kMillisecond);
}

/// `shapes` are the clouds and points for the batched rows.
template <class B>
void add_rows(const std::vector<std::vector<Size>>& shapes) {
  add_row("paper/inversion_step", inversion_step<B>);
  add_row("paper/critic_step", paper_training_step<B, &PaperTrainer<B>::critic_step>);
  add_row("paper/generator_step", paper_training_step<B, &PaperTrainer<B>::generator_step>);
  add_row("compact/training_step", compact_training_step<B>);
  add_row("compact/complete/fast", completion<B, Preset::fast>);
  add_row("compact/complete/default", completion<B, Preset::standard>);
  add_row("compact/complete/best", completion<B, Preset::best>);
  add_row("sparse/complete/fast", completion<B, Preset::fast, true>);
  add_row("sparse/complete/default", completion<B, Preset::standard, true>);
  for (const Kernel& kernel : kernels()) {
    auto* const row = add_row("batched/" + kernel.name, [kernel](benchmark::State& state) {
      B backend;
      time_kernel(state, backend, kernel, state.range(0), state.range(1), true);
    });
    for (const std::vector<Size>& shape : shapes) row->Args(shape);
  }
}

inline int run_rows(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}

}  // namespace mrc::bench
