#pragma once

#include <algorithm>
#include <cmath>

#include "mrc/shapes/plants/blade.hpp"
#include "mrc/shapes/plants/grass_habit.hpp"
#include "mrc/shapes/plants/stem.hpp"

namespace mrc::detail::procedural {

/// Where a leaf stands in the life of its shoot. Each runs from 0 to 1.
struct GrassLeafAge {
  double rank;      ///< From the lowest leaf to the longest.
  double maturity;  ///< From rolled to unfolded.
  double wear;      ///< Old leaves of large plants hang, shrivel and break.

  double opened() const { return maturity * maturity * (3 - 2 * maturity); }
};

inline Course grass_midrib(Random& random, const GrassHabit& habit, GrassLeafAge age, double length, double angle) {
  const double laxity = (0.08 + 0.92 * age.opened()) * (0.45 + 0.55 * age.rank + 1.1 * age.wear);
  const double stiffness = 1.1 + 0.4 * age.rank + 0.08 * habit.whorl + 1.6 * (1 - age.maturity);
  Course course{.length = length,
                .arch = std::min(habit.arch * laxity * vary(random, 0.28), 3.2 - angle),
                .arch_delay = stiffness * vary(random, 0.25),
                .sway = scatter(random, 0.1 + 0.35 * habit.disorder),
                .sag = habit.sag * age.rank * age.maturity,
                .flare = 0.7 * angle,
                .meander = random.uniform(0.03, 0.25 + 0.3 * age.wear),
                .meander_phase = random.uniform(0, full_turn),
                .steps = habit.steps};
  if (chance(random, 0.1 * age.opened())) {
    course.arch *= 0.5;
    course.kink = random.uniform(0.6, 1.7);
    course.kink_at = random.uniform(0.3, 0.85);
  }
  return course;
}

inline Blade grass_blade(Random& random, const GrassHabit& habit, GrassLeafAge age) {
  const double rolled = 1 - age.maturity;
  // A seedling's first leaf is short and blunt.
  const double blunt = age.rank == 0 && age.wear < 0.5 ? 1 : 0;
  const double breadth = 1.15 - 0.15 * age.rank - 0.6 * age.wear;
  const bool broken = chance(random, 0.03 * age.opened() + 0.25 * age.wear * age.wear);
  return {.outline = {.width = std::max(habit.width * breadth, 0.17 * blunt * habit.first_width) * vary(random, 0.12),
                      .widest_at = random.uniform(0.3, 0.55),
                      .base_width = habit.base_width * vary(random, 0.12),
                      .shoulder = random.uniform(0.8, 1.6),
                      .taper = random.uniform(0.8, 1.35) - 0.3 * blunt,
                      .ragged = habit.ragged * (1 + age.wear),
                      .end = broken ? random.uniform(0.25, 0.9) : 1},
          .relief = {.fold = habit.fold * vary(random, 0.3),
                     .cup = random.uniform(-0.6, 0.5) + 1.4 * rolled * rolled,
                     .wrap = 1.5 + 0.5 * rolled,
                     .wrap_reach = 0.07 + 0.07 * age.rank + 0.25 * rolled,
                     .twist = scatter(random, chance(random, 0.15) ? 2.5 * habit.twist : habit.twist),
                     .ripple = habit.ripple * vary(random, 0.3),
                     .waves = random.uniform(3, 8),
                     .crumple = 0.15 + 1.5 * habit.ripple + 0.3 * age.wear},
          .strips = habit.width > 0.06 ? 4 : 2};
}

/// `collar` is on the back of the sheath, which the midrib continues, so that the rolled base encloses the shoot.
inline void add_grass_leaf(Body& body, Random& random, const Pose& collar, const GrassHabit& habit, double scale,
                           GrassLeafAge age) {
  const double size = scale * std::lerp(habit.first_length, 1.0, age.rank) * vary(random, 0.09);
  const double angle = (habit.angle * (0.15 + 0.85 * age.maturity) + 0.25 * (1 - age.rank)) * vary(random, 0.2);
  const Course course = grass_midrib(random, habit, age, size * (0.45 + 0.55 * age.opened()), angle);
  const Blade blade = grass_blade(random, habit, age);
  add_blade(body, random, collar.pitched(angle - course.flare), course, blade);
}

/// A stem of nested sheaths with two ranks of leaves. Returns its midline.
inline Axis add_grass_shoot(Body& body, Random& random, const Pose& foot, const GrassHabit& habit, double scale) {
  Shoot stem(foot, {.length = scale * habit.stem_length,
                    .arch = scatter(random, 1.5 * habit.lean),
                    .sway = scatter(random, habit.lean),
                    .meander = random.uniform(0, 0.06),
                    .meander_phase = random.uniform(0, full_turn),
                    .steps = 12 + 5 * habit.leaves});
  const double radius = scale * habit.stem_radius;
  const Girth girth{.base = radius, .tip = radius * habit.stem_flare, .flatness = habit.flatness, .sides = 12};
  const StemRelief relief{.foot = random.uniform(-0.1, 0.25),
                          .neck = 0.07 / habit.stem_length,
                          .node = random.uniform(0.2, 0.8),
                          .node_reach = random.uniform(0.6, 1.2) / habit.leaves,
                          .grooves = random.uniform(0.03, 0.16)};
  const double youngest_age = random.uniform(0.15, 1);
  const double spacing = random.uniform(0.8, 1.2);
  const double longest = std::max(1.0, habit.leaves - 1 + youngest_age - habit.whorl);
  for (int leaf = 0; leaf < habit.leaves; ++leaf) {
    const double rank = std::min(1.0, leaf / longest);
    const GrassLeafAge age{.rank = rank,
                           .maturity = std::min(1.0, (habit.leaves - 1 - leaf + youngest_age) / habit.whorl),
                           .wear = (1 - rank) * std::clamp((habit.leaves - 3) / 6.0, 0.0, 1.0)};
    const double level = std::pow(std::min(1.0, leaf / (longest + 0.5 * habit.whorl)), spacing);
    const double height = std::lerp(habit.first_node, 1.0, level) + scatter(random, 0.12 / habit.leaves);
    const double heading = leaf * (half_turn + habit.drift) + scatter(random, habit.disorder + (leaf < 2 ? 0.2 : 0));
    const double along = std::clamp(height, 0.0, 1 - 0.03 / habit.stem_length);
    Pose collar = stem.sprout(along, heading);
    const double back =
        girth.radius_at(along) * relief.profile(along) * (0.6 + (0.3 + 0.6 * relief.node) * age.maturity);
    collar.position = collar.position - back * collar.normal;
    add_grass_leaf(body, random, collar, habit, scale * habit.leaf_scale(leaf), age);
  }
  add_stem(body, random, stem, girth, relief);
  return stem.axis();
}

/// Smaller shoots around the foot of the main one.
inline void add_tillers(Body& body, Random& random, const Pose& foot, GrassHabit habit, int tillers, double scale) {
  habit.whorl = 1.5;
  for (int tiller = 0; tiller < tillers; ++tiller) {
    habit.leaves = between(random, 2, 5);
    const Pose outward = foot.rolled(tiller * golden_angle + scatter(random, 0.4));
    const Pose base = outward.pitched(random.uniform(0.25, 0.9));
    add_grass_shoot(body, random, base, habit, scale * random.uniform(0.5, 1));
  }
}

inline void add_grass(Body& body, Random& random) {
  const double pick = random.uniform();
  const bool squat = pick > 0.88;
  const GrassHabit habit = (pick < 0.6 ? maize_habit : squat ? squat_sorghum_habit : slender_sorghum_habit)(random);
  const Pose foot = leaning(random, habit.lean);
  add_grass_shoot(body, random, foot, habit, 1);
  if (habit.leaves > 4 && chance(random, squat ? 0.5 : 0.05))
    add_tillers(body, random, foot, habit, between(random, 1, 3), 0.75);
}

}  // namespace mrc::detail::procedural
