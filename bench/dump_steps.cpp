// mrc's half of check_against_torch.py: writes the results of an inversion step and a critic step on given inputs.

#include <cstring>
#include <iostream>

#include "mrc/cpu/cpu.hpp"
#include "mrc/inversion/objective.hpp"
#include "mrc/io/prior_file.hpp"
#include "mrc/training/paper_trainer.hpp"

namespace {

using namespace mrc;

Tensor tensor_of(const Var<Cpu>& x) { return {x.rows, x.cols, to_host(x)}; }

void add_gradients(const std::string& prefix, Var<Cpu> loss, const Parameters<Cpu>& parameters, NamedTensors& results) {
  for (const auto& entry : parameters.entries()) {
    const Var<Cpu> variable = loss.tape->variable(entry.matrix);
    loss.tape->backward(loss, {&variable, 1});
    results[prefix + entry.name] = tensor_of(loss.tape->gradient(variable));
  }
}

void inversion_step(Cpu& cpu, const Prior& prior, const NamedTensors& inputs, NamedTensors& results) {
  Generator generator(cpu, prior.paper().model);
  Parameters<Cpu>& tuned = generator.parameters();
  const Matrix<float> latent = tuned.add("latent", 1, prior.paper().model.latent_size());
  NamedTensors before = *prior.weights, after;
  before["latent"] = inputs.at("latent");
  tuned.load(before);
  std::vector<Point<float>> scan(inputs.at("scan").rows);
  std::memcpy(scan.data(), inputs.at("scan").values.data(), scan.size() * sizeof scan[0]);
  Objective objective(cpu, prior, {});
  objective.set_scan(scan);

  Tape tape(cpu);
  const auto loss = [&] { return objective(tape.variable(latent), generator(tape.variable(latent))).total; };
  results["output/cloud"] = tensor_of(generator(tape.variable(latent)).xyz);
  results["inversion loss/"] = tensor_of(loss());
  add_gradients("inversion gradients/", loss(), tuned, results);

  tape.reset();
  Adam adam(cpu, {&tuned});
  adam.set_rate(0, inputs.at("rate").values[0]);
  adam.minimise(loss());
  tuned.save(after);
  for (auto& [name, tensor] : after) {
    for (std::size_t i = 0; i < tensor.values.size(); ++i) tensor.values[i] -= before[name].values[i];
    results["fused Adam moves/" + name] = tensor;
  }
}

void critic_step(Cpu& cpu, const Prior& prior, const NamedTensors& inputs, NamedTensors& results) {
  Discriminators critics(cpu, prior.paper().model.critics());
  critics.parameters().load(*prior.weights);
  Tape tape(cpu);
  const auto input = [&](const char* name) {
    return tape.upload(inputs.at(name).values.data(), inputs.at(name).rows, inputs.at(name).cols);
  };
  const auto levels = [&](const char* name) {
    return resolutions(Clouds<Cpu>{input(name), inputs.at("mix").rows}, critics.size());
  };
  const Var<Cpu> loss = critic_loss(critics, levels("real"), levels("fake"), input("mix"), 10).total;
  results["critic loss/"] = tensor_of(loss);
  add_gradients("critic gradients/", loss, critics.parameters(), results);
}

}  // namespace

int main(int argc, char** argv) try {
  detail::require(argc == 4, "usage: mrc_dump_steps PRIOR INPUTS RESULTS");
  Cpu cpu;
  const Prior prior = load_prior(argv[1]);
  std::ifstream stream = open_for_reading(argv[2]);
  const NamedTensors inputs = detail::SafetensorsReader(stream).tensors();
  NamedTensors results;
  inversion_step(cpu, prior, inputs, results);
  critic_step(cpu, prior, inputs, results);
  detail::TensorPointers pointers;
  detail::point_to(results, pointers);
  write_atomically(argv[3], [&](std::ostream& out) { detail::write_safetensors(out, {}, pointers); });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
