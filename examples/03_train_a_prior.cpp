// Trains a compact prior on generated cartons. Your own complete clouds would come from mrc::read_clouds.

#include <iostream>
#include <string>

#include "mrc/completion/calibrate_traits.hpp"
#include "mrc/mrc.hpp"
#include "mrc/shapes/carton.hpp"

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: 03_train_a_prior OUTPUT STEPS");
  mrc::Cpu cpu;
  mrc::Random random(1);
  mrc::Dataset data(2048);
  for (int i = 0; i < 64; ++i) data.add(cpu, mrc::carton(random, 4096));

  mrc::CompactTrainer trainer(cpu, data, mrc::CompactRecipe{.model = {.width = 48}});
  const mrc::Prior prior = mrc::pretrain(trainer, {.steps = std::stoi(argv[2])}, [](const mrc::TrainingProgress& now) {
    if (now.steps % 50 == 0) std::cout << "step " << now.steps << ", " << now.seconds_left << " s left\n";
    return true;  // False would end the training here.
  });

  // Calibration turns the decoder's confidences into probabilities, learns which scans to refuse,
  // and fits the intervals of the traits.
  mrc::save_prior(argv[1], mrc::calibrate_traits(cpu, mrc::calibrate(cpu, prior, data, 32), data, 32));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
