#pragma once

#include <cmath>
#include <vector>

#include "mrc/core/error.hpp"
#include "mrc/shapes/solids.hpp"

namespace mrc {
namespace detail::procedural {

/// A branch that forks `forks` more times. Its last twigs are as thick as `foliage`, and stand for their leaves too.
inline void add_bough(Surface& surface, Random& random, const Pose& base, double length, double foliage, int forks) {
  const double radius = forks > 0 ? 0.02 * length : foliage;
  const Axis bough(base, {.length = length, .arch = scatter(random, 0.4), .sway = scatter(random, 0.2), .steps = 4});
  add_tube(surface, bough, {.base = radius, .tip = 0.75 * radius, .sides = 4});
  for (int twig = 0; forks > 0 && twig < 4; ++twig) {
    const Pose node = bough.at(random.uniform(0.3, 1)).rolled(twig * golden_angle);
    add_bough(surface, random, node.pitched(random.uniform(0.4, 1.1)), 0.42 * length, foliage, forks - 1);
  }
}

inline void add_tree(Surface& surface, Random& random) {
  const double breadth = random.uniform();
  const double bare = std::lerp(0.55, 0.2, breadth) * vary(random, 0.2);
  const double reach = std::lerp(0.05, 0.5, breadth);
  const double foliage = random.uniform(0.001, 0.006);
  const Axis trunk(leaning(random, 0.04), {.sway = scatter(random, 0.1)});
  add_tube(surface, trunk, {.base = std::lerp(0.008, 0.03, breadth), .tip = 0.003});
  for (int bough = 0, boughs = between(random, 20, 45); bough < boughs; ++bough) {
    const double up = random.uniform();
    const Pose node = trunk.at(std::lerp(bare, 1.0, up)).rolled(bough * golden_angle);
    add_bough(surface, random, node.pitched(random.uniform(1, 1.6) - 0.6 * up),
              reach * (1 - 0.6 * up) * vary(random, 0.2), foliage, 2);
  }
}

}  // namespace detail::procedural

/// `count` points in random order over a random tree, from a slender conifer to a broad crown on a short trunk. z is
/// up. Throws std::invalid_argument if `count` is negative.
inline std::vector<Point<double>> tree(Random& random, Size count) {
  detail::require(count >= 0, "tree: expected a count of 0 or more, got ", count);
  detail::procedural::Surface surface;
  add_tree(surface, random);
  return surface.sample(random, count);
}

}  // namespace mrc
