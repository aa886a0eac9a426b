#pragma once

// Young plants with simple leaves: tobacco, and others from pepper and sunflower to cucumber.

#include <algorithm>
#include <cmath>

#include "mrc/shapes/plants/broad_leaf.hpp"

namespace mrc::detail::procedural {

/// Lengths are relative to a grown blade.
struct SeedlingHabit {
  Foliage foliage{};
  double radius = 0.05, petiole = 0.6, angle = 0.8, hair = 0;
  bool opposite = false;  ///< Leaves in crossed pairs rather than a spiral.
};

inline Outline round_outline(Random& random) {
  return {.width = random.uniform(0.7, 1.1),
          .widest_at = random.uniform(0.35, 0.5),
          .shoulder = random.uniform(0.5, 1),
          .taper = random.uniform(0.5, 0.7),
          .heart = random.uniform(0, 0.2),
          .ragged = random.uniform(0.03, 0.12)};
}

/// From a lance to a heart, whole, toothed or lobed.
inline Outline any_outline(Random& random) {
  const double breadth = random.uniform();
  return {.width = std::lerp(0.28, 1.1, breadth),
          .widest_at = random.uniform(0.28, 0.55),
          .shoulder = std::lerp(1.3, 0.5, breadth) * vary(random, 0.2),
          .taper = random.uniform(0.6, 1.4),
          .heart = breadth * random.uniform(0, 0.45),
          .notch = chance(random, 0.4) ? random.uniform(0.08, 0.45) : 0,
          .lobes = random.uniform(2, 6)};
}

inline SeedlingHabit seedling_habit(Random& random, bool tobacco, int leaves) {
  return {.foliage = {.blade = {.outline = tobacco ? round_outline(random) : any_outline(random),
                                .relief = {.fold = random.uniform(0, 0.45),
                                           .cup = random.uniform(-0.9, 0.3),
                                           .curl = random.uniform(-1.8, 0.5),
                                           .ripple = random.uniform(0.01, 0.07),
                                           .waves = random.uniform(1.5, 4),
                                           .crumple = random.uniform(0.1, 0.4),
                                           .quilt = random.uniform(0, 0.02),
                                           .veins = random.uniform(3, 6),
                                           .rib = random.uniform(0.008, 0.02)},
                                .strips = 7},
                      .droop = random.uniform(-0.5, tobacco ? 0.1 : 0.4),
                      .arch = random.uniform(0.1, tobacco ? 0.8 : 1.3),
                      .disorder = random.uniform(0.1, 0.3),
                      .steps = 28},
          .radius = random.uniform(0.024, 0.058) * std::min(1.0, 0.45 + 0.11 * leaves),
          .petiole = random.uniform(tobacco ? 0.3 : 0.08, 1.2),
          .angle = random.uniform(0.55, 1.15),
          .hair = chance(random, 0.6) ? random.uniform(0, 0.7) : 0,
          .opposite = !tobacco && chance(random, 0.35)};
}

/// Leaves from the fraction `from` of a stem to its tip.
inline void add_simple_leaves(Body& body, Random& random, Shoot& stem, double from, int leaves, double scale,
                              const SeedlingHabit& habit) {
  const double youngest_age = random.uniform();
  const double duration = random.uniform(1, 2.5);
  const int nodes = habit.opposite ? (leaves + 1) / 2 : leaves;
  for (int node = 0; node < nodes; ++node) {
    const double grown = expansion(nodes - 1 - node + youngest_age, duration);
    const double size = scale * grown * std::min(1.0, 0.7 + 0.15 * node) * vary(random, 0.12);
    const double height = node_height(from, node, nodes);
    const Petiole petiole{.length = habit.petiole * size * grown,
                          .radius = habit.radius * (0.3 + 0.3 * size),
                          .arch = random.uniform(-0.1, 0.6),
                          .hair = habit.hair};
    if (habit.opposite) {
      add_leaf_pair(body, random, stem, height, (node + 1) * quarter_turn, petiole, size, habit.foliage);
      continue;
    }
    // The first two leaves are nearly opposite, across the cotyledons.
    const double heading = quarter_turn + node * golden_angle + (node > 0 ? 0.5 : 0) + scatter(random, 0.2);
    const Pose base = stem.sprout(height, heading).pitched(habit.angle * (0.4 + 0.6 * grown) * vary(random, 0.2));
    add_broad_leaf(body, random, add_petiole(body, random, base, petiole).tip(), size, habit.foliage, grown);
  }
}

inline void add_seedling(Body& body, Random& random) {
  const bool tobacco = chance(random, 0.55);
  const int leaves = between(random, 1, tobacco ? 9 : 12);
  const SeedlingHabit habit = seedling_habit(random, tobacco, leaves);
  const double hypocotyl = random.uniform(0.2, leaves < 3 ? 1.1 : 1.5);
  const double length = hypocotyl + leaves * log_uniform(random, 0.04, 0.4);
  const double first_node = hypocotyl / length;
  Shoot stem = upright_shoot(random, length, chance(random, 0.2) ? 0.5 : 0.12);
  if (leaves < 6 || chance(random, 0.5)) {
    const double size = random.uniform(0.2, 0.45) + 0.5 / (1 + leaves);
    const Foliage cotyledons = cotyledon_foliage(random, !tobacco && chance(random, 0.4));
    const Petiole petiole{.length = size * random.uniform(0.15, 0.6), .radius = 0.45 * habit.radius};
    add_leaf_pair(body, random, stem, first_node, 0, petiole, size, cotyledons);
  }
  add_simple_leaves(body, random, stem, first_node, leaves, 1, habit);
  const int branches = leaves > 4 && chance(random, 0.4) ? between(random, 1, 3) : 0;
  for (int index = 0; index < branches; ++index) {
    const Pose node = stem.sprout(std::lerp(first_node, 1.0, random.uniform(0, 0.6)), 1 + index * golden_angle);
    const double reach = log_uniform(random, 0.15, 1.4);
    Shoot branch(node.pitched(0.8), {.length = reach, .sag = -1, .steps = 16});
    add_simple_leaves(body, random, branch, 0.4, between(random, 2, 3), 0.3 + 0.3 * reach, habit);
    add_herb_stem(body, random, branch, 0.65 * habit.radius, habit.hair);
  }
  add_herb_stem(body, random, stem, habit.radius, habit.hair);
}

}  // namespace mrc::detail::procedural
