#pragma once

#include <vector>

#include "mrc/models/compact/trainer.hpp"
#include "mrc/models/paper/trainer.hpp"
#include "mrc/shapes/carton.hpp"

namespace mrc::test {

/// 72 points, and no size that is a multiple of a tile.
inline PaperSettings small_model() {
  return {.widths = {7, 18, 11}, .degrees = {2, 3, 12}, .support = 2, .point_widths = {9, 17, 21}, .head_widths = {10}};
}

inline PaperTraining small_training() { return {.batch = 3, .critic_steps = 2, .rate = 1e-3, .seed = 5}; }

/// 72 points too.
inline CompactRecipe small_compact() {
  return {{.scan_points = 24,
           .patches = 7,
           .patch_points = 4,
           .latent = 5,
           .nodes = 5,
           .width = 18,
           .heads = 2,
           .encoder_blocks = 1,
           .decoder_blocks = 2,
           .twigs = 2,
           .leaves = 3},
          {.batch = 2}};
}

inline SparseRecipe small_sparse() {
  return {{.widths = {16, 16}, .encoder_blocks = {0, 1}, .decoder_blocks = {1, 0}, .cell = 0.1}, {.batch = 2}};
}

template <class B>
Dataset cartons(B& backend, Size points, std::uint64_t seed = 1) {
  Dataset data(points, Axis::z, 2 * points);
  Random random(seed);
  for (int i = 0; i < 6; ++i) data.add(backend, carton(random, points + i - 2));
  return data;
}

template <class B>
Prior untrained_prior(B& backend, const PaperSettings& model = small_model()) {
  const Dataset data = cartons(backend, model.points());
  return PaperTrainer(backend, data, model, small_training()).prior();
}

template <class B>
Prior untrained_compact_prior(B& backend, const CompactRecipe& recipe = small_compact()) {
  const Dataset data = cartons(backend, 80);
  return CompactTrainer(backend, data, recipe).prior();
}

inline std::vector<Point<float>> carton_scan(Size count, std::uint64_t seed = 2) {
  Random random(seed);
  return Frame{}.enter(carton(random, count));
}

}  // namespace mrc::test
