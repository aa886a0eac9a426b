// The paper's inversion loop, which mrc::Inverter wraps. The prior comes from `mrc train --model paper`.

#include <iostream>

#include "mrc/io/cloud_file.hpp"
#include "mrc/mrc.hpp"

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: 04_inversion_by_hand PRIOR SCAN OUTPUT");
  mrc::Cpu cpu;
  const mrc::Prior prior = mrc::load_prior(argv[1]);
  const mrc::PaperSettings& model = prior.paper().model;
  mrc::Generator generator(cpu, model);
  mrc::Discriminators critics(cpu, model.critics());
  generator.parameters().load(*prior.weights);
  critics.parameters().load(*prior.weights);

  // The scan in the networks' frame, at each resolution and with its features. Its tape is never reset.
  const mrc::Cloud cloud = mrc::read_cloud(argv[2]);
  const mrc::Frame frame = mrc::scan_frame(prior, mrc::bounds(cloud.points), mrc::Axis::z);
  const std::vector<mrc::Point<float>> local = frame.enter(cloud.points);
  mrc::Tape scan_tape(cpu);
  const mrc::Clouds<mrc::Cpu> uploaded{scan_tape.upload(local[0].data(), std::ssize(local), 3)};
  const mrc::ScanTarget target(mrc::resolutions(uploaded, model.resolutions), critics);

  // A random start. The paper takes the best of 500.
  mrc::Parameters code(cpu);
  const mrc::Matrix<float> latent = code.add("latent", 1, model.latent_size(), 1);
  mrc::Random random(0);
  code.randomise(random);

  mrc::Tape tape(cpu);
  mrc::Adam adam(cpu, {&code, &generator.parameters()});
  for (const mrc::Stage& stage : mrc::schedule(200)) {
    adam.set_rate(0, stage.latent_rate);
    adam.set_rate(1, stage.weight_rate);
    for (mrc::Size step = 0; step < stage.steps; ++step) {
      tape.reset();
      const mrc::Var z = tape.variable(latent);
      const mrc::Resolutions scan = target.points(tape);
      const mrc::Resolutions masked = mrc::multi_resolution_mask(mrc::resolutions(generator(z), scan.count), scan, 5);
      const mrc::Var loss = 0.9 * mrc::reconstruction_loss(masked, scan, {1, 0.5, 0.25}, mrc::ChamferKind::squared) +
                            0.1 * mrc::feature_loss(critics, masked, target.features(tape)) + 5e-4 * mean(square(z));
      if (step == 0) std::cout << "loss " << to_host(loss)[0] << '\n';
      adam.minimise(loss);
    }
  }

  mrc::Cloud generated;
  for (const mrc::Point<float>& point : mrc::to_points(to_host(generator(tape.variable(latent)).xyz)))
    generated.append(frame.leave(point));
  mrc::write_cloud(argv[3], generated);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
