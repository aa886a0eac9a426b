#pragma once

#include <cmath>

#include "mrc/shapes/plants/leaf.hpp"

namespace mrc::detail::procedural {

/// Either a lettuce, with broad ruffled leaves that stand up in the middle, or a flat cress with stalked ones.
inline void add_rosette(Surface& surface, Random& random) {
  const bool lettuce = chance(random, 0.5);
  const int leaves = between(random, 5, 20);
  const double petiole = lettuce ? 0.05 : random.uniform(0.25, 0.8), crown = random.uniform(0.03, lettuce ? 0.25 : 0.1);
  const double outer_angle = random.uniform(lettuce ? 0.8 : 1.2, 1.4),
               inner_angle = random.uniform(0.1, lettuce ? 0.4 : 1);
  const Blade shape{.width = random.uniform(0.35, 0.65) + (lettuce ? 0.2 : 0),
                    .widest_at = random.uniform(0.5, 0.68),
                    .base_width = 0.08,
                    .taper = random.uniform(0.5, 0.7),
                    .cup = random.uniform(-0.6, 0.3) + (lettuce ? 0.7 : 0),
                    .ripple = random.uniform(0.02, lettuce ? 0.12 : 0.04),
                    .lobes = random.uniform(0, 0.15),
                    .strips = 3};
  const Pose foot = leaning(random, 0.06);
  add_tube(surface, Axis(foot, {.length = crown, .steps = 1}), {.base = 0.04, .tip = 0.03});
  for (int leaf = 0; leaf < leaves; ++leaf) {
    const double youth = leaf / (leaves - 1.0);
    const double size = expansion(1 - youth, 0.55) * (0.7 + 0.6 * youth) * vary(random, 0.1);
    const Pose node = foot.advanced(crown * youth).rolled(leaf * golden_angle + scatter(random, 0.15));
    const Pose base = node.pitched(std::lerp(outer_angle, inner_angle, youth) + scatter(random, 0.08));
    const Axis stalk = add_stalk(surface, random, base, petiole * size, 0.025, 0.1);
    Blade blade = shape;
    blade.width *= size;
    blade.twist = scatter(random, 0.25);
    const Axis midrib(stalk.tip(),
                      {.length = size, .arch = random.uniform(0, 0.7), .sway = scatter(random, 0.15), .steps = 14});
    add_blade(surface, random, midrib, blade);
  }
}

}  // namespace mrc::detail::procedural
