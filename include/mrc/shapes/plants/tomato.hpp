#pragma once

#include <algorithm>
#include <cmath>

#include "mrc/shapes/plants/broad_leaf.hpp"

namespace mrc::detail::procedural {

/// Lengths are relative to a grown leaf.
struct TomatoHabit {
  Foliage foliage{};
  double radius = 0.03, hair = 0;
  double arch = 1;  ///< Of the rachis.
};

inline TomatoHabit tomato_habit(Random& random, int leaves) {
  const bool large = leaves > 4;
  return {.foliage = {.blade = {.outline = {.width = random.uniform(0.55, 0.85),
                                            .widest_at = random.uniform(0.33, 0.48),
                                            .shoulder = random.uniform(0.55, 1),
                                            .taper = random.uniform(0.7, 1.2),
                                            .notch = random.uniform(0.12, 0.55),
                                            .lobes = random.uniform(2, 4),
                                            .ragged = 0.15},
                                .relief = {.fold = random.uniform(0.1, 0.6),
                                           .cup = random.uniform(-1.3, 0.2),
                                           .curl = random.uniform(-1.2, 0.3),
                                           .ripple = random.uniform(0.02, 0.08),
                                           .waves = 2.5,
                                           .crumple = random.uniform(0.2, 0.5),
                                           .quilt = random.uniform(0, 0.035),
                                           .veins = 4,
                                           .rib = 0.018},
                                .strips = large ? 3 : 5},
                      .droop = random.uniform(-0.2, 0.4),
                      .arch = random.uniform(0.3, 1.4),
                      .disorder = random.uniform(0.15, 0.3),
                      .steps = large ? 14 : 24},
          .radius = random.uniform(0.02, leaves < 3 ? 0.05 : 0.036),
          .hair = chance(random, 0.7) ? random.uniform(0, 0.8) : 0,
          .arch = random.uniform(0.4, 1.5)};
}

/// An arching rachis with a terminal leaflet and `pairs` of smaller ones; `length` includes the terminal leaflet.
inline void add_pinnate_leaf(Body& body, Random& random, const Pose& base, double length, int pairs, double grown,
                             const TomatoHabit& habit) {
  const double terminal = length * random.uniform(0.95, 1.3) / (1.6 + pairs * 0.6);
  const double radius = habit.radius * (0.3 + 0.3 * length);
  const Axis rachis = add_petiole(body, random, base, {length - terminal, radius, habit.arch * grown, habit.hair, 20});
  add_broad_leaf(body, random, rachis.tip(), terminal, habit.foliage, grown);
  for (int pair = 0; pair < pairs; ++pair) {
    const double along = 0.88 - 0.62 * pair / pairs;
    const double size = terminal * (0.78 - 0.12 * pair);
    for (const int hand : {-1, 1}) {
      const Pose joint = rachis.at(along + scatter(random, 0.03));
      const Pose outward = joint.yawed(hand * random.uniform(0.9, 1.5));
      const Axis stalk =
          add_petiole(body, random, outward, {.length = 0.2 * size, .radius = 0.45 * radius, .steps = 3});
      add_broad_leaf(body, random, stalk.tip(), size * vary(random, 0.18), habit.foliage, grown);
    }
  }
}

/// From two cotyledons with a bud between them to a plant of nine pinnate leaves.
inline void add_tomato(Body& body, Random& random, int leaves) {
  const TomatoHabit habit = tomato_habit(random, leaves);
  const double hypocotyl = random.uniform(0.25, leaves < 3 ? 1.4 : 0.65);
  const double length = hypocotyl + leaves * random.uniform(0.025, 0.05 + 0.02 * leaves);
  const double first_node = hypocotyl / length;
  Shoot stem = upright_shoot(random, length, 0.1);
  if (leaves < 5 || chance(random, 0.4)) {
    const Foliage cotyledons = cotyledon_foliage(random, true);
    const double size = random.uniform(0.8, 1.15) / std::sqrt(std::max(1, leaves - 1));
    const Petiole petiole{size * random.uniform(0.15, 0.45), 0.7 * habit.radius, 0.35, habit.hair};
    add_leaf_pair(body, random, stem, first_node, 0, petiole, size, cotyledons);
  }
  const double youngest_age = random.uniform(0, 0.8);
  const double duration = leaves < 3 ? random.uniform(2.5, 8) : 0.3 * leaves + 1;
  for (int leaf = 0; leaf < leaves; ++leaf) {
    const double grown = expansion(leaves - 1 - leaf + youngest_age, duration);
    const double heading = quarter_turn + leaf * golden_angle + (leaf > 0 ? 0.6 : 0) + scatter(random, 0.2);
    const Pose node = stem.sprout(node_height(first_node, leaf, leaves), heading);
    const Pose base = node.pitched((0.15 + 0.85 * grown) * random.uniform(0.6, 1.1));
    const int pairs = grown < 0.25 ? 0 : between(random, 1, 2) + (leaf > 2 && grown > 0.6 ? 1 : 0);
    add_pinnate_leaf(body, random, base, grown * vary(random, 0.1), pairs, grown, habit);
  }
  add_herb_stem(body, random, stem, habit.radius, habit.hair);
}

}  // namespace mrc::detail::procedural
