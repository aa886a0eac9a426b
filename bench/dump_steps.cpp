// mrc's half of check_against_torch.py: writes the results of an inversion step and a critic step of the paper's model
// on given inputs, or of a training step of the compact model on a batch of cartons.

#include <cstring>
#include <iostream>

#include "mrc/cpu/cpu.hpp"
#include "mrc/models/compact/trainer.hpp"
#include "mrc/models/paper/objective.hpp"
#include "mrc/models/paper/trainer.hpp"
#include "mrc/prior/prior_file.hpp"
#include "mrc/shapes/carton.hpp"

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

void add_moves(const std::string& prefix, const NamedTensors& before, const Parameters<Cpu>& parameters,
               NamedTensors& results) {
  NamedTensors after;
  parameters.save(after);
  for (auto& [name, tensor] : after) {
    for (std::size_t i = 0; i < tensor.values.size(); ++i) tensor.values[i] -= before.at(name).values[i];
    results[prefix + name] = tensor;
  }
}

void inversion_step(Cpu& cpu, const Prior& prior, const NamedTensors& inputs, NamedTensors& results) {
  Generator generator(cpu, prior.paper().model);
  Parameters<Cpu>& tuned = generator.parameters();
  const Matrix<float> latent = tuned.add("latent", 1, prior.paper().model.latent_size());
  NamedTensors before = *prior.weights;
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
  add_moves("fused Adam moves/", before, tuned, results);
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

void compact_step(Cpu& cpu, const Prior& prior, const NamedTensors& inputs, NamedTensors& results) {
  const CompactTraining settings;
  Random random(0);
  Dataset data(2048);
  for (Size i = 0; i < settings.batch; ++i) data.add(cpu, carton(random, data.cloud_size()));
  Tape tape(cpu);
  const auto [scans, truth] = draw_batch(tape, data, settings, random);
  results["batch/scans"] = tensor_of(scans.xyz);
  results["batch/truth"] = tensor_of(truth.clouds.xyz);
  results["batch/hidden"] = tensor_of(truth.hidden);
  results["batch/units"] = tensor_of(truth.units);

  CompactModel model(cpu, prior.compact().model);
  model.parameters.load(*prior.weights);
  const Encoding<Cpu> code = model.encode(farthest_points(scans, prior.compact().model.scan_points));
  const DecoderOutput<Cpu> growth = model.decode(code.latent, &code.patches);
  const Var<Cpu> loss = completion_loss(growth, truth, settings).total();
  results["output/cloud"] = tensor_of(growth.levels[0].xyz);
  results["output/logits"] = tensor_of(growth.logits);
  results["output/log errors"] = tensor_of(growth.log_errors);
  results["output/latent alone"] = tensor_of(model.decode(code.latent, nullptr).levels[0].xyz);
  results["loss/"] = tensor_of(loss);

  Muon(cpu, model.parameters).minimise(loss, inputs.at("rate").values[0]);
  add_moves("Muon moves/", *prior.weights, model.parameters, results);
  for (const auto& entry : model.parameters.entries()) {
    results["gradients/" + entry.name] = tensor_of(tape.gradient(tape.variable(entry.matrix)));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  detail::require(argc == 4, "usage: mrc_dump_steps PRIOR INPUTS RESULTS");
  Cpu cpu;
  const Prior prior = load_prior(argv[1]);
  std::ifstream stream = open_for_reading(argv[2]);
  const NamedTensors inputs = detail::SafetensorsReader(stream).tensors();
  NamedTensors results;
  if (prior.is_compact()) {
    compact_step(cpu, prior, inputs, results);
  } else {
    inversion_step(cpu, prior, inputs, results);
    critic_step(cpu, prior, inputs, results);
  }
  write_atomically(argv[3], [&](std::ostream& out) { detail::write_safetensors(out, {}, results); });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
