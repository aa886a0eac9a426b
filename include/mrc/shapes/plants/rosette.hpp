#pragma once

#include <cmath>

#include "mrc/shapes/plants/broad_leaf.hpp"

namespace mrc::detail::procedural {

inline Blade rosette_blade(Random& random, bool stalked) {
  return {.outline = {.width = random.uniform(0.35, 0.7) + (stalked ? 0 : 0.15),
                      .widest_at = random.uniform(stalked ? 0.35 : 0.5, 0.68),
                      .base_width = stalked ? 0.08 : 0.18,
                      .shoulder = random.uniform(0.6, 1.8),
                      .taper = random.uniform(0.5, 0.75),
                      .notch = chance(random, 0.4) ? random.uniform(0.05, 0.4) : 0,
                      .lobes = random.uniform(3, 6),
                      .ragged = random.uniform(0.03, 0.15)},
          .relief = {.fold = random.uniform(0, 0.5),
                     .cup = random.uniform(-0.9, 0.3) + (stalked ? 0 : 0.6),
                     .curl = random.uniform(-1.2, 0.3),
                     .ripple = random.uniform(0.01, stalked ? 0.08 : 0.12),
                     .waves = random.uniform(2, 5),
                     .crumple = random.uniform(0.1, 0.5),
                     .quilt = random.uniform(0, 0.025),
                     .rib = random.uniform(0.01, 0.025)},
          .strips = 5};
}

/// Broad leaves without stalks, as of lettuce, or stalked ones that lie flat as in cress or stand up as in beet.
inline void add_rosette(Body& body, Random& random) {
  const bool stalked = chance(random, 0.6);
  const bool flat = stalked && chance(random, 0.55);
  const int leaves = between(random, 4, flat ? 20 : 14);
  const double petiole = stalked ? random.uniform(0.25, 0.9) : 0.06;
  const double radius = random.uniform(0.015, 0.035);
  const double outer_angle = flat ? random.uniform(1.2, 1.4) : random.uniform(0.75, 1.25);
  const double inner_angle = random.uniform(0.1, flat ? 1 : 0.4);
  const double arch = random.uniform(0.2, flat ? 0.6 : 1);
  const Blade shape = rosette_blade(random, stalked);
  const Pose foot = leaning(random, 0.06);
  Shoot crown(foot, {.length = random.uniform(0.04, flat ? 0.1 : 0.2), .steps = 4});
  for (int leaf = 0; leaf < leaves; ++leaf) {
    const double youth = leaf / (leaves - 1.0);
    const double size = expansion(1 - youth, 0.55) * (0.7 + 0.6 * youth) * vary(random, 0.1);
    const Pose node = crown.sprout(0.2 + 0.7 * youth, leaf * golden_angle + scatter(random, 0.15));
    const Pose base = node.pitched(std::lerp(outer_angle, inner_angle, youth) + scatter(random, 0.1));
    const Axis stalk =
        add_petiole(body, random, base, {.length = petiole * size, .radius = radius, .arch = 0.1, .steps = 8});
    Blade blade = shape;
    blade.relief.twist = scatter(random, 0.3);
    blade.relief.cup += scatter(random, 0.2);
    const Course course{.length = size,
                        .arch = arch * vary(random, 0.35),
                        .arch_delay = random.uniform(1, 2.5),
                        .sway = scatter(random, 0.2),
                        .meander = random.uniform(0, 0.15),
                        .meander_phase = random.uniform(0, full_turn),
                        .steps = 24};
    add_blade(body, random, stalk.tip(), course, blade);
  }
  add_herb_stem(body, random, crown, 1.8 * radius, 0);
}

}  // namespace mrc::detail::procedural
