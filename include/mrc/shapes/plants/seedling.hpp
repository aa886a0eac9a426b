#pragma once

#include <algorithm>
#include <cmath>

#include "mrc/shapes/plants/leaf.hpp"

namespace mrc::detail::procedural {

inline Foliage cotyledon_foliage(Random& random, bool narrow) {
  return {.blade = {.width = narrow ? random.uniform(0.24, 0.42) : random.uniform(0.6, 0.9),
                    .widest_at = random.uniform(0.4, 0.55),
                    .taper = narrow ? 0.65 : 0.5,
                    .cup = scatter(random, 0.4)},
          .droop = random.uniform(-0.45, 0.1),
          .arch = narrow ? random.uniform(0.3, 1.5) : random.uniform(0.1, 0.5),
          .disorder = 0.14,
          .steps = 10};
}

/// Lengths are relative to a grown blade.
struct SeedlingHabit {
  Foliage foliage{};
  double radius = 0.05, petiole = 0.6, angle = 0.8;
};

/// A spiral of simple leaves from the fraction `from` of a stem to its tip.
inline void add_simple_leaves(Surface& surface, Random& random, const Axis& stem, double from, int leaves, double scale,
                              const SeedlingHabit& habit) {
  const double youngest_age = random.uniform(), duration = random.uniform(1, 2.5);
  for (int leaf = 0; leaf < leaves; ++leaf) {
    const double grown = expansion(leaves - 1 - leaf + youngest_age, duration);
    const double size = scale * grown * std::min(1.0, 0.7 + 0.15 * leaf) * vary(random, 0.12);
    // The first two leaves are nearly opposite, across the cotyledons.
    const double heading = quarter_turn + leaf * golden_angle + (leaf > 0 ? 0.5 : 0) + scatter(random, 0.2);
    const Pose node = stem.at(std::lerp(from, 1.0, std::pow((leaf + 1.0) / leaves, 0.7))).rolled(heading);
    const Pose base = node.pitched(habit.angle * (0.4 + 0.6 * grown) * vary(random, 0.2));
    const Axis stalk =
        add_stalk(surface, random, base, habit.petiole * size * grown, 0.6 * habit.radius, random.uniform(-0.1, 0.5));
    add_broad_leaf(surface, random, stalk.tip(), size, habit.foliage);
  }
}

inline void add_seedling(Surface& surface, Random& random) {
  const bool tomato = chance(random, 0.35);
  const int leaves = between(random, 0, tomato ? 3 : 8);
  const SeedlingHabit habit{.foliage = {.blade = {.width = random.uniform(tomato ? 0.4 : 0.65, tomato ? 0.7 : 1),
                                                  .widest_at = random.uniform(0.35, 0.5),
                                                  .taper = random.uniform(0.5, 0.75),
                                                  .cup = random.uniform(-0.8, 0.4),
                                                  .ripple = random.uniform(0, 0.06),
                                                  .waves = 2,
                                                  .lobes = tomato ? 0.3 : 0,
                                                  .strips = 3},
                                        .droop = random.uniform(-0.6, 0.1),
                                        .arch = random.uniform(0.2, 0.9),
                                        .disorder = random.uniform(0.1, 0.3),
                                        .steps = 12},
                            .radius = random.uniform(0.028, tomato ? 0.055 : 0.06),
                            .petiole = random.uniform(0.25, 1.2),
                            .angle = random.uniform(0.55, 1.15)};
  const double hypocotyl = random.uniform(0.4, tomato ? 1.4 : 1.8);
  const double length = hypocotyl + leaves * random.uniform(0.02, tomato ? 0.1 : 0.4);
  const double lean = !tomato && chance(random, 0.25) ? 0.55 : 0.12;
  const Pose foot = leaning(random, lean);
  const Axis stem(foot, {.length = length,
                         .arch = scatter(random, 0.3),
                         .sway = scatter(random, 0.3),
                         .sag = -random.uniform(0, 2),
                         .steps = 12});
  add_tube(surface, stem, {.base = habit.radius * 1.1, .tip = habit.radius * 0.9});
  const double first_node = hypocotyl / length,
               cotyledon = tomato ? 1 : random.uniform(0.25, 0.55) + 0.3 / (1 + leaves);
  const Foliage cotyledons = cotyledon_foliage(random, tomato);
  add_leaf_pair(surface, random, stem.at(first_node), cotyledon * random.uniform(0.15, 0.45), 0.6 * habit.radius,
                cotyledon, cotyledons);
  add_simple_leaves(surface, random, stem, first_node, leaves, tomato ? 0.2 + 0.2 * leaves : 1, habit);
  const int branches = leaves > 4 && chance(random, 0.35) ? between(random, 1, 2) : 0;
  for (int index = 0; index < branches; ++index) {
    const Pose node = stem.at(std::lerp(first_node, 1.0, random.uniform(0, 0.6)));
    const Axis branch(node.rolled(1 + index * golden_angle).pitched(0.9),
                      {.length = random.uniform(0.4, 1.4), .sag = -1});
    add_tube(surface, branch, {.base = 0.7 * habit.radius, .tip = 0.5 * habit.radius});
    add_simple_leaves(surface, random, branch, 0.4, between(random, 2, 3), 0.65, habit);
  }
}

}  // namespace mrc::detail::procedural
