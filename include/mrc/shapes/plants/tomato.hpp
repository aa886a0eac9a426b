#pragma once

#include <algorithm>
#include <cmath>

#include "mrc/shapes/plants/leaf.hpp"
#include "mrc/shapes/plants/seedling.hpp"

namespace mrc::detail::procedural {

/// An arching rachis with a terminal leaflet and `pairs` of smaller ones; `length` includes the terminal leaflet.
inline void add_pinnate_leaf(Surface& surface, Random& random, const Pose& base, double length, int pairs, double arch,
                             const Foliage& foliage) {
  const double terminal = length * random.uniform(0.95, 1.3) / (1.7 + pairs * 0.6);
  const Axis rachis = add_stalk(surface, random, base, length - terminal, 0.006 + 0.008 * length, arch);
  add_broad_leaf(surface, random, rachis.tip(), terminal, foliage);
  for (int pair = 0; pair < pairs; ++pair) {
    const double along = 0.88 - 0.62 * pair / pairs, size = terminal * (0.8 - 0.12 * pair);
    for (const int hand : {-1, 1}) {
      const Pose joint = rachis.at(along + scatter(random, 0.03));
      const Pose leaflet = joint.yawed(hand * random.uniform(1, 1.5)).advanced(0.1 * size);
      add_broad_leaf(surface, random, leaflet, size * vary(random, 0.15), foliage);
    }
  }
}

inline void add_tomato(Surface& surface, Random& random) {
  const int leaves = chance(random, 0.75) ? between(random, 2, 5) : between(random, 6, 9);
  const Foliage foliage{.blade = {.width = random.uniform(0.55, 0.85),
                                  .taper = random.uniform(0.6, 0.9),
                                  .cup = random.uniform(-1, 0.3),
                                  .ripple = 0.07,
                                  .waves = 2.5,
                                  .lobes = random.uniform(0.1, 0.4)},
                        .droop = random.uniform(-0.1, 0.4),
                        .arch = random.uniform(0.3, 1.3),
                        .disorder = random.uniform(0.15, 0.3),
                        .steps = 10};
  const double hypocotyl = random.uniform(0.2, 0.75),
               length = hypocotyl + leaves * random.uniform(0.03, 0.06 + 0.02 * leaves);
  const Pose foot = leaning(random, 0.08);
  const Axis stem(
      foot, {.length = length, .arch = scatter(random, 0.2), .sway = scatter(random, 0.2), .sag = -0.5, .steps = 10});
  const double radius = random.uniform(0.02, 0.038), first_node = hypocotyl / length;
  add_tube(surface, stem, {.base = radius, .tip = 0.75 * radius});
  if (chance(random, leaves < 6 ? 0.85 : 0.3)) {
    const Foliage cotyledons = cotyledon_foliage(random, true);
    const double size = random.uniform(0.7, 1.2) / std::sqrt(leaves);
    add_leaf_pair(surface, random, stem.at(first_node), 0.35 * size, 0.5 * radius, size, cotyledons);
  }
  const double youngest_age = random.uniform(0.2, 1), duration = 0.4 * leaves + 0.3, arch = random.uniform(0.4, 1.5);
  for (int leaf = 0; leaf < leaves; ++leaf) {
    const double grown = expansion(leaves - 1 - leaf + youngest_age, duration);
    const double heading = quarter_turn + leaf * golden_angle + (leaf > 0 ? 0.6 : 0) + scatter(random, 0.2);
    const Pose node = stem.at(std::lerp(first_node, 1.0, std::pow((leaf + 1.0) / leaves, 0.7))).rolled(heading);
    const Pose base = node.pitched(grown * random.uniform(0.6, 1.1));
    const int pairs = between(random, 1, 2) + (leaf > 2 ? 1 : 0);
    add_pinnate_leaf(surface, random, base, grown * vary(random, 0.1), pairs, arch, foliage);
  }
}

}  // namespace mrc::detail::procedural
