#pragma once

// The proportions of the grasses.

#include <algorithm>
#include <cmath>

#include "mrc/shapes/chance.hpp"

namespace mrc::detail::procedural {

/// What the leaves of one grass shoot have in common. Lengths are relative to its longest leaf.
struct GrassHabit {
  int leaves = 5;
  double whorl = 2;  ///< How many of them are still unfolding.
  double stem_length = 0.5, stem_radius = 0.02, stem_flare = 1.3, flatness = 0.8;
  double lean = 0.04;
  double first_node = 0.3;    ///< As a fraction of the stem.
  double first_length = 0.3;  ///< Of the lowest leaf.
  double first_width = 1;
  double last_length = 1;  ///< Of the flag leaf, under the flowers.
  double width = 0.1, base_width = 0.6;
  double angle = 0.5;  ///< Between the stem and the base of a grown leaf.
  double arch = 1.5;
  double sag = 0;
  double drift = 0;     ///< The steady turn of the two ranks, for each leaf.
  double disorder = 0;  ///< The scatter of single leaves about their rank.
  double fold = 0.4, twist = 0.4, ripple = 0.08, ragged = 0.08;
  int steps = 48;

  /// Leaves shorten over the top two fifths of a flowering shoot.
  double leaf_scale(int leaf) const {
    return std::lerp(1.0, last_length, std::max(0.0, 2.5 * (leaf + 1) / leaves - 1.5));
  }
};

inline GrassHabit maize_habit(Random& random) {
  const double stage = random.uniform();
  const bool planar = chance(random, 0.6 - 0.2 * stage);
  return {.leaves = 3 + static_cast<int>(10 * stage),
          .whorl = (1.2 + 3.2 * stage) * vary(random, 0.15),
          .stem_length = (0.42 + 0.55 * stage) * vary(random, 0.2),
          .stem_radius = (0.0145 + 0.008 * stage) * vary(random, 0.17),
          .stem_flare = random.uniform(0.9, 1.35),
          .flatness = random.uniform(0.6, 0.95),
          .lean = chance(random, 0.15) ? 0.12 : 0.035,
          .first_node = (0.4 - 0.3 * stage) * vary(random, 0.25),
          .first_length = random.uniform(0.17, 0.42) + 0.24 * stage,
          .width = (0.088 + 0.04 * stage) * vary(random, 0.18),
          .base_width = random.uniform(0.45, 0.75),
          .angle = random.uniform(0.3, 0.75) - 0.1 * stage,
          .arch = random.uniform(0.9, 2.2),
          .drift = scatter(random, planar ? 0.04 : 0.3),
          .disorder = planar ? random.uniform(0.05, 0.2) : random.uniform(0.2, 0.5),
          .fold = random.uniform(0.15, 0.7),
          .twist = random.uniform(0.3, 0.7) + 0.4 * stage,
          .ripple = random.uniform(0.03, 0.12) + 0.06 * stage,
          .ragged = random.uniform(0.03, 0.25)};
}

/// Maize or sorghum whose stem has lengthened. Varieties bred for dense stands hold their leaves erect.
inline GrassHabit tall_habit(Random& random, bool flowering) {
  GrassHabit habit = maize_habit(random);
  const double stage = random.uniform(flowering ? 0.35 : 0, flowering ? 1 : 0.7);
  const double erectness = random.uniform();
  habit.leaves = 7 + static_cast<int>(6 * stage) + between(random, 0, 3);
  habit.whorl = flowering ? 0.3 : random.uniform(2, 4.5);
  habit.stem_length = (0.95 + 1.45 * stage) * vary(random, 0.16);
  habit.stem_radius = random.uniform(0.014, 0.026);
  habit.stem_flare = flowering ? random.uniform(0.5, 0.8) : random.uniform(0.75, 1.25);
  habit.flatness = random.uniform(0.75, 1);
  habit.lean = random.uniform(0.02, 0.06);
  habit.first_node = random.uniform(0, 0.22);
  habit.first_length = random.uniform(0.5, 0.9);
  habit.last_length = flowering ? random.uniform(0.4, 0.7) : 1;
  habit.width = random.uniform(0.07, 0.135);
  habit.angle = std::lerp(0.75, 0.25, erectness) * vary(random, 0.15);
  habit.arch = std::lerp(1.8, 0.4, erectness) * vary(random, 0.25);
  return habit;
}

/// Drawn up by shade or warmth, and often bowed over.
inline GrassHabit slender_sorghum_habit(Random& random) {
  return {.leaves = chance(random, 0.1) ? 2 : between(random, 3, 6),
          .whorl = random.uniform(0.5, 1.5),
          .stem_length = random.uniform(0.25, 0.65),
          .stem_radius = random.uniform(0.006, 0.014),
          .stem_flare = random.uniform(0.85, 1.3),
          .flatness = random.uniform(0.7, 1),
          .lean = random.uniform(0.04, 0.25),
          .first_node = random.uniform(0.35, 0.75),
          .first_length = random.uniform(0.15, 0.4),
          .width = random.uniform(0.035, 0.085),
          .base_width = random.uniform(0.3, 0.6),
          .angle = random.uniform(0.15, 0.55),
          .arch = random.uniform(0.2, 1.2),
          .sag = log_uniform(random, 0.4, 5),
          .drift = scatter(random, 0.3),
          .disorder = random.uniform(0.1, 0.7),
          .fold = random.uniform(0.25, 0.7),
          .twist = random.uniform(0.2, 0.9),
          .ripple = random.uniform(0.01, 0.05),
          .ragged = 0.05};
}

/// Sorghum or millet grown in full light.
inline GrassHabit squat_sorghum_habit(Random& random) {
  GrassHabit habit = slender_sorghum_habit(random);
  habit.leaves = between(random, 4, 8);
  habit.whorl = random.uniform(1.2, 2.2);
  habit.stem_length = random.uniform(0.2, 0.45);
  habit.stem_radius = random.uniform(0.018, 0.036);
  habit.lean = 0.06;
  habit.first_node = random.uniform(0.15, 0.45);
  habit.width = random.uniform(0.09, 0.16);
  habit.angle = random.uniform(0.5, 0.9);
  habit.sag = random.uniform(0, 1);
  habit.ripple = random.uniform(0.03, 0.12);
  return habit;
}

/// Also barley and rice.
inline GrassHabit wheat_habit(Random& random, bool flowering) {
  GrassHabit habit = slender_sorghum_habit(random);
  habit.whorl = flowering ? 0.3 : habit.whorl;
  habit.stem_length = flowering ? random.uniform(1.2, 2.4) : log_uniform(random, 0.2, 1.1);
  habit.stem_radius = random.uniform(0.006, 0.012);
  habit.stem_flare = random.uniform(0.75, 1);
  habit.lean = 0.08;
  habit.first_node = random.uniform(0.1, 0.5);
  habit.first_length = random.uniform(0.5, 0.9);
  habit.first_width = 0;
  habit.width = random.uniform(0.025, 0.058);
  habit.base_width = random.uniform(0.55, 0.85);
  habit.angle = random.uniform(0.15, 0.7);
  habit.arch = random.uniform(0.2, 1.6);
  habit.sag = random.uniform(0, 2);
  habit.twist = random.uniform(0.6, 2);
  habit.steps = 28;
  return habit;
}

}  // namespace mrc::detail::procedural
