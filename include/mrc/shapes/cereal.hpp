#pragma once

// Grasses past the seedling stage, whose leaves are many and thin beside the whole plant.

#include "mrc/shapes/grass.hpp"

namespace mrc::detail::procedural {

/// Maize or sorghum whose stem has lengthened.
inline void add_tall_cereal(Surface& surface, Random& random) {
  GrassHabit habit = maize_habit(random);
  const double stage = random.uniform();
  habit.leaves = 9 + static_cast<int>(10 * stage);
  habit.whorl = random.uniform(1, 5);
  habit.stem_length = (1 + 1.7 * stage) * vary(random, 0.15);
  habit.stem_radius = random.uniform(0.012, 0.024);
  habit.stem_flare = random.uniform(0.5, 1);
  habit.lean = 0.025;
  habit.first_node = random.uniform(0.02, 0.15);
  habit.first_length = random.uniform(0.45, 0.9);
  habit.width = random.uniform(0.06, 0.12);
  habit.angle = random.uniform(0.2, 0.65);
  habit.arch = random.uniform(0.5, 1.7);
  add_grass_shoot(surface, random, leaning(random, habit.lean), habit, 1);
}

/// Wheat, barley or rice: a tuft of slender shoots.
inline void add_tillered_cereal(Surface& surface, Random& random) {
  GrassHabit habit = sorghum_habit(random);
  habit.stem_length = random.uniform(0.2, 1.1);
  habit.stem_radius = random.uniform(0.005, 0.011);
  habit.first_node = random.uniform(0.15, 0.5);
  habit.first_length = random.uniform(0.5, 0.9);
  habit.width = random.uniform(0.02, 0.055);
  habit.angle = random.uniform(0.15, 0.7);
  habit.arch = random.uniform(0.3, 1.8);
  habit.sag = random.uniform(0, 2.5);
  const Pose foot = leaning(random, 0.05);
  const double spread = random.uniform(0.15, 0.7);
  for (int shoot = 0, shoots = between(random, 2, 9); shoot < shoots; ++shoot) {
    habit.leaves = between(random, 2, 5);
    const Pose base = foot.rolled(shoot * golden_angle).pitched(spread * random.uniform(shoot == 0 ? 0 : 0.3, 1));
    add_grass_shoot(surface, random, base.rolled(random.uniform(0, full_turn)), habit, random.uniform(0.6, 1));
  }
}

}  // namespace mrc::detail::procedural
