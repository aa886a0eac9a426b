#pragma once

#include <algorithm>
#include <cmath>

#include "mrc/shapes/plants/broad_leaf.hpp"

namespace mrc::detail::procedural {

/// Lengths are relative to a grown leaflet.
struct SoybeanHabit {
  Foliage foliage{};
  double internode = 0.5, petiole = 1.3, angle = 0.7, divergence = half_turn;
};

inline SoybeanHabit soybean_habit(Random& random, int leaves) {
  const bool bush = leaves > 5;
  return {.foliage = {.blade = {.outline = {.width = random.uniform(0.38, 0.78),
                                            .widest_at = random.uniform(0.33, 0.48),
                                            .base_width = 0.04,
                                            .shoulder = random.uniform(0.5, 0.8),
                                            .taper = random.uniform(0.6, 1.1)},
                                .relief = {.fold = random.uniform(0, 0.6),
                                           .cup = random.uniform(-0.8, 0.3),
                                           .curl = -random.uniform(0, 0.6),
                                           .ripple = random.uniform(0.01, 0.05),
                                           .waves = 2,
                                           .crumple = random.uniform(0.1, 0.35),
                                           .quilt = bush ? 0 : random.uniform(0, 0.02),
                                           .rib = bush ? 0 : 0.01},
                                .strips = bush ? 2 : 4},
                      .droop = random.uniform(-0.1, 1),
                      .arch = random.uniform(0.2, 0.8),
                      .disorder = random.uniform(0.2, 0.4),
                      .steps = bush ? 10 : 20},
          .internode = random.uniform(0.2, bush ? 0.42 : 0.6),
          .petiole = random.uniform(0.7, 1.4) + 0.04 * leaves,
          .angle = random.uniform(0.5, 0.95),
          .divergence = random.uniform(golden_angle, half_turn)};
}

inline void add_trifoliate_leaves(Body& body, Random& random, Shoot& stem, double from, int leaves,
                                  const SoybeanHabit& habit) {
  const double youngest_age = random.uniform(0.1, 1);
  const double duration = 1 + 0.15 * leaves;
  for (int leaf = 0; leaf < leaves; ++leaf) {
    const double grown = expansion(leaves - 1 - leaf + youngest_age, duration);
    const double size = grown * std::min(1.0, 0.75 + 0.1 * leaf) * vary(random, 0.12);
    const double heading = quarter_turn + leaf * habit.divergence + scatter(random, 0.45);
    const Pose node = stem.sprout(node_height(from, leaf, leaves), heading);
    const Pose base = node.pitched(habit.angle * (0.4 + 0.6 * grown) * vary(random, 0.25));
    const Petiole petiole{.length = habit.petiole * size * vary(random, 0.2),
                          .radius = 0.02,
                          .arch = random.uniform(-0.1, 0.4),
                          .steps = 8};
    const Axis stalk = add_petiole(body, random, base, petiole);
    add_broad_leaf(body, random, stalk.tip(), size, habit.foliage, grown);
    // The side leaflets spread in a level plane, short of the terminal one.
    const Pose joint = stalk.at(0.85);
    const Pose level = joint.pitched(0.8 * std::atan2(joint.forward.z, joint.normal.z));
    for (const int hand : {-1, 1}) {
      const Pose leaflet = level.yawed(hand * random.uniform(1.1, 1.6));
      add_broad_leaf(body, random, leaflet, 0.9 * size, habit.foliage, grown);
    }
  }
}

inline void add_soybean(Body& body, Random& random) {
  const int leaves = chance(random, 0.65) ? between(random, 1, 5) : between(random, 6, 13);
  const SoybeanHabit habit = soybean_habit(random, leaves);
  const double below_leaves = random.uniform(0.7, 1.4);
  const double length = below_leaves + (leaves - 0.5) * habit.internode;
  const double first_node = below_leaves / length;
  Shoot stem = upright_shoot(random, length, 0.07);
  if (leaves < 5 && chance(random, 0.7)) {
    const Foliage cotyledons = cotyledon_foliage(random, false);
    add_leaf_pair(body, random, stem, first_node / 2, quarter_turn, {.length = 0.05, .steps = 2}, 0.28, cotyledons);
  }
  if (leaves < 9) {
    Foliage simple = habit.foliage;
    simple.blade.outline.width = random.uniform(0.7, 0.95);
    simple.blade.outline.heart = random.uniform(0, 0.25);
    const Petiole petiole{.length = 0.25, .radius = 0.016, .steps = 4};
    add_leaf_pair(body, random, stem, first_node, 0, petiole, random.uniform(0.55, 0.85), simple);
  }
  add_trifoliate_leaves(body, random, stem, first_node, leaves, habit);
  const int branches = leaves > 5 ? between(random, 1, leaves / 2) : 0;
  for (int index = 0; index < branches; ++index) {
    const int nodes = between(random, 2, leaves / 2);
    const Pose node = stem.sprout(first_node + index * habit.internode / length, index * golden_angle);
    const Pose base = node.pitched(random.uniform(0.5, 1));
    Shoot branch(base, {.length = nodes * habit.internode * random.uniform(1, 1.6), .sag = -1.2, .steps = 16});
    add_trifoliate_leaves(body, random, branch, 0.15, nodes, habit);
    add_herb_stem(body, random, branch, 0.03, 0);
  }
  add_herb_stem(body, random, stem, 0.03 + 0.003 * leaves, 0.2);
}

}  // namespace mrc::detail::procedural
