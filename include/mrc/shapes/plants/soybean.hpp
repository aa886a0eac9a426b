#pragma once

#include <algorithm>
#include <cmath>

#include "mrc/shapes/plants/leaf.hpp"
#include "mrc/shapes/plants/seedling.hpp"

namespace mrc::detail::procedural {

/// Lengths are relative to a grown leaflet.
struct SoybeanHabit {
  Foliage foliage{};
  double internode = 0.5, petiole = 1.3, angle = 0.7, divergence = half_turn;
};

inline void add_trifoliate_leaves(Surface& surface, Random& random, const Axis& stem, double from, int leaves,
                                  const SoybeanHabit& habit) {
  const double youngest_age = random.uniform(0.1, 1), duration = 1 + 0.15 * leaves;
  for (int leaf = 0; leaf < leaves; ++leaf) {
    const double grown = expansion(leaves - 1 - leaf + youngest_age, duration);
    const double size = grown * std::min(1.0, 0.75 + 0.1 * leaf) * vary(random, 0.12);
    const double heading = quarter_turn + leaf * habit.divergence + scatter(random, 0.45);
    const Pose node = stem.at(std::lerp(from, 1.0, (leaf + 1.0) / leaves)).rolled(heading);
    const Pose base = node.pitched(habit.angle * (0.4 + 0.6 * grown) * vary(random, 0.25));
    const double length = habit.petiole * size * vary(random, 0.2);
    const Axis stalk = add_stalk(surface, random, base, length, 0.018, random.uniform(-0.1, 0.4));
    add_broad_leaf(surface, random, stalk.tip(), size, habit.foliage);
    // The side leaflets spread in a level plane, short of the terminal one.
    const Pose joint = stalk.at(0.85), level = joint.pitched(0.8 * std::atan2(joint.forward.z, joint.normal.z));
    for (const int hand : {-1, 1}) {
      const Pose leaflet = level.yawed(hand * random.uniform(1.1, 1.6)).advanced(0.05 * size);
      add_broad_leaf(surface, random, leaflet, 0.9 * size, habit.foliage);
    }
  }
}

inline void add_soybean(Surface& surface, Random& random) {
  const int leaves = chance(random, 0.5) ? between(random, 1, 5) : between(random, 6, 14);
  const SoybeanHabit habit{.foliage = {.blade = {.width = random.uniform(0.4, 0.75),
                                                 .taper = random.uniform(0.55, 0.8),
                                                 .cup = random.uniform(-0.4, 0.6),
                                                 .crease = 0.6,
                                                 .ripple = 0.04,
                                                 .waves = 1.5,
                                                 .strips = leaves > 5 ? 1 : 2},
                                       .droop = random.uniform(-0.1, 0.9),
                                       .arch = random.uniform(0.2, 0.7),
                                       .disorder = random.uniform(0.2, 0.4),
                                       .steps = leaves > 5 ? 5 : 8},
                           .internode = random.uniform(0.2, leaves > 5 ? 0.42 : 0.6),
                           .petiole = random.uniform(0.8, 1.4) + 0.04 * leaves,
                           .angle = random.uniform(0.5, 0.95),
                           .divergence = random.uniform(golden_angle, half_turn)};
  const double below_leaves = random.uniform(0.7, 1.4), length = below_leaves + leaves * habit.internode;
  const Pose foot = leaning(random, 0.07);
  const Axis stem(foot, {.length = length, .arch = scatter(random, 0.15), .sway = scatter(random, 0.15), .steps = 10});
  add_tube(surface, stem, {.base = 0.03 + 0.003 * leaves, .tip = 0.02});
  const double first_node = below_leaves / length;
  if (leaves < 5 && chance(random, 0.7)) {
    const Foliage cotyledons = cotyledon_foliage(random, false);
    add_leaf_pair(surface, random, stem.at(first_node / 2).rolled(quarter_turn), 0.04, 0.02, 0.28, cotyledons);
  }
  if (leaves < 9) {
    Foliage simple = habit.foliage;
    simple.blade.width = random.uniform(0.7, 0.95);
    add_leaf_pair(surface, random, stem.at(first_node), 0.25, 0.016, random.uniform(0.55, 0.85), simple);
  }
  add_trifoliate_leaves(surface, random, stem, first_node, leaves, habit);
  const int branches = leaves > 5 ? between(random, 1, leaves / 2) : 0;
  for (int index = 0; index < branches; ++index) {
    const int nodes = between(random, 2, leaves / 2);
    const Pose node = stem.at(first_node + index * habit.internode / length).rolled(index * golden_angle);
    const Pose base = node.pitched(random.uniform(0.5, 1));
    const Axis branch(base, {.length = nodes * habit.internode * random.uniform(1, 1.6), .sag = -1.2});
    add_tube(surface, branch, {.base = 0.03, .tip = 0.018, .sides = 5});
    add_trifoliate_leaves(surface, random, branch, 0.15, nodes, habit);
  }
}

}  // namespace mrc::detail::procedural
