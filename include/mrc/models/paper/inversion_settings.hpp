#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "mrc/core/distance.hpp"
#include "mrc/prior/settings.hpp"

namespace mrc {

struct Stage {
  Size steps = 0;
  double latent_rate = 0;
  double weight_rate = 0;
};

/// ShapeInversion's four stages, which move the latent first and the weights after.
inline std::vector<Stage> schedule(Size steps_per_stage) {
  return {{steps_per_stage, 1e-2, 2e-7},
          {steps_per_stage, 1e-4, 1e-6},
          {steps_per_stage, 1e-4, 1e-6},
          {steps_per_stage, 1e-6, 2e-7}};
}

/// What picks the starting latent: the whole loss, as in the paper, or the feature loss, as in ShapeInversion.
enum class Ranking { loss, features };

struct InversionSettings {
  std::vector<Stage> stages = schedule(200);
  Size candidates = 500;
  Ranking ranking = Ranking::loss;
  Size resolutions = most_resolutions;  ///< At most the prior's are used.
  Size mask_neighbours = 5;
  ChamferKind chamfer = ChamferKind::squared;
  std::array<double, most_resolutions> resolution_weights{1, 0.5, 0.25};
  double feature_share = 0.1;  ///< The feature loss's weight; the reconstruction loss has the rest.
  double latent_weight = 1e-3;
  std::uint64_t seed = 0;

  /// Turns these settings into ShapeInversion's.
  void use_single_resolution() {
    resolutions = 1;
    ranking = Ranking::features;
  }

  /// Throws std::invalid_argument with the setting at fault.
  void check() const {
    detail::require(candidates >= 1, "inversion needs 1 or more candidates, got ", candidates);
    detail::require(resolutions >= 1, "inversion needs 1 or more resolutions, got ", resolutions);
    detail::require(mask_neighbours >= 1, "the mask needs 1 or more neighbours, got ", mask_neighbours);
    detail::require(feature_share >= 0 && feature_share <= 1, "the feature share must be from 0 to 1, got ",
                    feature_share);
    for (const Stage& stage : stages) {
      detail::require(stage.steps >= 0 && stage.latent_rate >= 0 && stage.weight_rate >= 0,
                      "a stage's steps and rates cannot be negative");
    }
  }
};

}  // namespace mrc
