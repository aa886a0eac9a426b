#pragma once

// Grasses past the seedling stage, whose leaves are many and thin beside the whole plant.

#include <cmath>

#include "mrc/shapes/plants/grass.hpp"

namespace mrc::detail::procedural {

/// A spike with a few branches, above the last leaf.
inline void add_tassel(Surface& surface, Random& random, const Pose& top) {
  const Axis spike(top, {.length = random.uniform(0.35, 0.75), .arch = scatter(random, 0.15)});
  add_tube(surface, spike, {.base = 0.006, .tip = 0.004, .sides = 4});
  const double spread = random.uniform(0.2, 0.9);
  for (int branch = 0, branches = between(random, 2, 9); branch < branches; ++branch) {
    const Pose node = spike.at(random.uniform(0.4, 0.6)).rolled(branch * golden_angle);
    add_stalk(surface, random, node.pitched(spread * vary(random, 0.2)), 0.2 * vary(random, 0.2), 0.004, spread);
  }
}

inline void add_ear(Surface& surface, Random& random, const Pose& node) {
  const Pose base = node.rolled(random.uniform(0, full_turn)).pitched(random.uniform(0.15, 0.5));
  const Axis ear(base, {.length = random.uniform(0.2, 0.35), .steps = 2});
  add_tube(surface, ear, {.base = random.uniform(0.025, 0.04), .tip = 0.015});
}

/// Something small at a crop plant's foot. Field scans keep such things, and the stem does not go on below them.
inline void add_weed(Surface& surface, Random& random) {
  GrassHabit habit = maize_habit(random);
  habit.leaves = between(random, 3, 6);
  habit.width *= 2;
  Pose foot = leaning(random, 0.3);
  foot.position = {scatter(random, 0.1), scatter(random, 0.1), -random.uniform(0, 0.15)};
  add_grass_shoot(surface, random, foot, habit, random.uniform(0.15, 0.4));
}

/// Maize or sorghum whose stem has lengthened. Varieties bred for dense stands hold their leaves erect.
inline void add_tall_cereal(Surface& surface, Random& random) {
  GrassHabit habit = maize_habit(random);
  const double stage = random.uniform(), erectness = random.uniform();
  const bool flowering = chance(random, 0.7 * stage);
  habit.leaves = 9 + static_cast<int>(10 * stage);
  habit.whorl = flowering ? 0.5 : random.uniform(1, 5);
  habit.stem_length = (1 + 2 * stage) * vary(random, 0.18);
  habit.stem_radius = random.uniform(0.012, 0.028);
  habit.stem_flare = random.uniform(0.5, 1);
  habit.lean = 0.025;
  habit.first_node = random.uniform(-0.12, 0.14);  // Below 0, the first leaves come out of the ground.
  habit.first_length = random.uniform(0.45, 0.9);
  habit.width = random.uniform(0.07, 0.14);
  habit.angle = std::lerp(0.6, 0.18, erectness) * vary(random, 0.15);
  habit.arch = std::lerp(1.6, 0.2, erectness) * vary(random, 0.25);
  const Axis stem = add_grass_shoot(surface, random, leaning(random, habit.lean), habit, 1);
  for (int weeds = chance(random, 0.5) ? between(random, 1, 4) : 0; weeds > 0; --weeds) add_weed(surface, random);
  surface.remove_below(0);
  if (!flowering) return;
  add_tassel(surface, random, stem.tip());
  if (chance(random, 0.7)) add_ear(surface, random, stem.at(random.uniform(0.35, 0.55)));
}

/// Wheat, barley or rice: a tuft of slender shoots.
inline void add_tillered_cereal(Surface& surface, Random& random) {
  GrassHabit habit = sorghum_habit(random);
  habit.stem_length = random.uniform(0.2, 1.1);
  habit.stem_radius = random.uniform(0.005, 0.011);
  habit.first_node = random.uniform(0.05, 0.5);
  habit.first_length = random.uniform(0.5, 0.9);
  habit.width = random.uniform(0.02, 0.055);
  habit.angle = random.uniform(0.15, 0.7);
  habit.arch = random.uniform(0.3, 1.8);
  habit.sag = random.uniform(0, 2.5);
  const Pose foot = leaning(random, 0.05);
  const double spread = random.uniform(0.1, 0.7), crown = random.uniform(0, 0.06);
  for (int shoot = 0, shoots = between(random, 2, 9); shoot < shoots; ++shoot) {
    habit.leaves = between(random, 2, 5);
    Pose base = foot.rolled(shoot * golden_angle);
    base.position = -crown * random.uniform() * base.normal;
    base = base.pitched(spread * random.uniform(shoot == 0 ? 0 : 0.3, 1));
    add_grass_shoot(surface, random, base.rolled(random.uniform(0, full_turn)), habit, random.uniform(0.6, 1));
  }
}

}  // namespace mrc::detail::procedural
