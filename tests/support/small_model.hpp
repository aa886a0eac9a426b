#pragma once

#include <vector>

#include "mrc/shapes/carton.hpp"
#include "mrc/training/trainer.hpp"

namespace mrc::test {

/// 72 points, and no size that is a multiple of a tile.
inline ModelSettings small_model() {
  return {.widths = {7, 18, 11}, .degrees = {2, 3, 12}, .support = 2, .point_widths = {9, 17, 21}, .head_widths = {10}};
}

inline TrainingSettings small_training() { return {.batch = 3, .critic_steps = 2, .rate = 1e-3, .seed = 5}; }

template <class B>
Dataset cartons(B& backend, Size points, std::uint64_t seed = 1) {
  Dataset data(points);
  Random random(seed);
  for (int i = 0; i < 6; ++i) data.add(backend, carton(random, points + i - 2));
  return data;
}

template <class B>
Prior untrained_prior(B& backend, const ModelSettings& model = small_model()) {
  const Dataset data = cartons(backend, model.points());
  return Trainer(backend, data, model, small_training()).prior();
}

inline std::vector<Point<float>> carton_scan(Size count, std::uint64_t seed = 2) {
  Random random(seed);
  return Frame{}.enter(carton(random, count));
}

}  // namespace mrc::test
