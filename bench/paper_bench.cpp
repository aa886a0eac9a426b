// The steps of the full-size model; bench/torch_baseline.py times the same ones in PyTorch.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "mrc/cpu/cpu.hpp"
#include "mrc/inversion/inverter.hpp"
#include "mrc/shapes/carton.hpp"
#include "mrc/training/trainer.hpp"

namespace {

using mrc::Size;

mrc::Dataset cartons(mrc::Cpu& cpu) {
  mrc::Dataset data(mrc::ModelSettings{}.points());
  mrc::Random random(0);
  for (int i = 0; i < 16; ++i) data.add(cpu, mrc::carton(random, data.cloud_size()));
  return data;
}

// A step skips the points that the mask hides, and an untrained generator's tight clumps would hide nearly all. So the
// branches are widened until its points spread out, as in the PyTorch baseline, and the scan is half of a sample.
mrc::Prior spread_out(mrc::Prior prior) {
  mrc::NamedTensors weights = *prior.weights;
  mrc::Random random(2);
  for (auto& [name, tensor] : weights) {
    if (!name.ends_with(".branch")) continue;
    const double bound = std::sqrt(3.0 / static_cast<double>(tensor.cols));
    for (float& value : tensor.values) value = static_cast<float>(random.uniform(-bound, bound));
  }
  prior.weights = std::make_shared<const mrc::NamedTensors>(std::move(weights));
  return prior;
}

std::vector<mrc::Point<float>> half_of_a_sample(mrc::Cpu& cpu, const mrc::Prior& prior) {
  mrc::Generator generator(cpu, prior.model);
  generator.parameters().load(*prior.weights);
  mrc::Tape tape(cpu);
  const Size width = prior.model.latent_size();
  const auto xyz = mrc::to_host(generator(tape.upload(mrc::Random(1).normals<float>(width).data(), 1, width)).xyz);
  std::vector<mrc::Point<float>> scan;
  for (std::size_t i = 0; i < xyz.size(); i += 3) scan.push_back({xyz[i], xyz[i + 1], xyz[i + 2]});
  std::sort(scan.begin(), scan.end());
  scan.resize(1024);
  return scan;
}

void inversion_step(benchmark::State& state) {
  mrc::Cpu cpu;
  const mrc::Dataset data = cartons(cpu);
  const mrc::Prior prior = spread_out(mrc::Trainer(cpu, data, {}, {}).prior());
  const std::vector<mrc::Point<float>> scan = half_of_a_sample(cpu, prior);
  mrc::Inverter inverter(cpu, prior, {.candidates = 16});
  inverter.start(scan);
  inverter.begin({1, 1e-9, 1e-9});  // So small that the mask, and with it the work, stays the same.
  inverter.step();
  for ([[maybe_unused]] auto iteration : state) inverter.step();
  state.counters["masked_points"] = static_cast<double>(inverter.result().masked_points);
}

template <void (mrc::Trainer<mrc::Cpu>::*Step)(mrc::Random&)>
void training_step(benchmark::State& state) {
  mrc::Cpu cpu;
  const mrc::Dataset data = cartons(cpu);
  mrc::Trainer trainer(cpu, data, {}, {.batch = 16});
  mrc::Random random(0);
  (trainer.*Step)(random);
  for ([[maybe_unused]] auto iteration : state) (trainer.*Step)(random);
}

void in_milliseconds(benchmark::internal::Benchmark* row) { row->Unit(benchmark::kMillisecond); }

BENCHMARK(inversion_step)->Name("paper/inversion_step")->Apply(in_milliseconds);
BENCHMARK(training_step<&mrc::Trainer<mrc::Cpu>::critic_step>)->Name("paper/critic_step")->Apply(in_milliseconds);
BENCHMARK(training_step<&mrc::Trainer<mrc::Cpu>::generator_step>)->Name("paper/generator_step")->Apply(in_milliseconds);

}  // namespace
