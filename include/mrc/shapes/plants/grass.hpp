#pragma once

#include <algorithm>
#include <cmath>

#include "mrc/shapes/plants/leaf.hpp"

namespace mrc::detail::procedural {

/// What the leaves of one grass shoot have in common. Lengths are relative to its longest leaf.
struct GrassHabit {
  int leaves = 5;
  double whorl = 2;  ///< How many of them are still unfolding.
  double stem_length = 0.5, stem_radius = 0.02, stem_flare = 1.3;
  double lean = 0.04;
  double first_node = 0.3;    ///< As a fraction of the stem.
  double first_length = 0.3;  ///< Of the lowest leaf.
  double width = 0.1;
  double angle = 0.5;  ///< Between the stem and the base of a grown leaf.
  double arch = 1.5;
  double sag = 0;
  double drift = 0;     ///< The steady turn of the two ranks, for each leaf.
  double disorder = 0;  ///< The scatter of single leaves about their rank.
  double twist = 0.4;
  double ripple = 0.08;
};

inline GrassHabit maize_habit(Random& random) {
  const double stage = chance(random, 0.6) ? random.uniform(0.1, 0.7) : random.uniform();
  const bool planar = chance(random, 0.55 - 0.25 * stage);
  return {.leaves = 3 + static_cast<int>(10 * stage),
          .whorl = (1.2 + 3.2 * stage) * vary(random, 0.15),
          .stem_length = (0.32 + 0.5 * stage) * vary(random, 0.16),
          .stem_radius = (0.015 + 0.011 * stage) * vary(random, 0.15),
          .stem_flare = random.uniform(1, 1.4),
          .lean = chance(random, 0.15) ? 0.12 : 0.035,
          .first_node = (0.42 - 0.34 * stage) * vary(random, 0.25),
          .first_length = random.uniform(0.17, 0.42) + 0.24 * stage,
          .width = (0.098 + 0.07 * stage) * vary(random, 0.16),
          .angle = random.uniform(0.3, 0.7) - 0.1 * stage,
          .arch = random.uniform(1.2, 2.1),
          .drift = scatter(random, planar ? 0.04 : 0.3),
          .disorder = planar ? random.uniform(0.05, 0.2) : random.uniform(0.2, 0.5),
          .twist = random.uniform(0.3, 0.7) + 0.4 * stage,
          .ripple = random.uniform(0.04, 0.12) + 0.06 * stage};
}

inline GrassHabit sorghum_habit(Random& random) {
  return {.leaves = chance(random, 0.1) ? 2 : between(random, 3, 5),
          .whorl = random.uniform(0.5, 1.3),
          .stem_length = random.uniform(0.25, 0.6),
          .stem_radius = random.uniform(0.007, 0.015),
          .stem_flare = random.uniform(0.8, 1.1),
          .lean = random.uniform(0.05, 0.25),
          .first_node = random.uniform(0.45, 0.8),
          .first_length = random.uniform(0.15, 0.4),
          .width = random.uniform(0.04, 0.09),
          .angle = random.uniform(0.15, 0.55),
          .arch = random.uniform(0.2, 1.2),
          .sag = random.uniform(0.5, 5),
          .drift = scatter(random, 0.3),
          .disorder = random.uniform(0.1, 0.7),
          .twist = random.uniform(0.2, 0.9),
          .ripple = 0.03};
}

/// `rank` runs from 0 at the lowest leaf to 1 at the longest, and `maturity` from 0 (rolled) to 1 (unfolded).
inline void add_grass_leaf(Surface& surface, Random& random, const Pose& node, const GrassHabit& habit, double scale,
                           double rank, double maturity) {
  const double size = scale * std::lerp(habit.first_length, 1.0, rank) * vary(random, 0.09);
  // Old leaves have had time to sink, and in large plants they hang.
  const double wear = (1 - rank) * std::min(1.0, (habit.leaves - 3) / 6.0);
  const double opened = maturity * maturity * (3 - 2 * maturity);
  const double angle = (habit.angle * (0.15 + 0.85 * maturity) + 0.25 * (1 - rank)) * vary(random, 0.2);
  Course course{.length = size * (0.5 + 0.5 * opened),
                .arch = habit.arch * (0.08 + 0.92 * opened) * (0.45 + 0.55 * rank + 1.1 * wear) * vary(random, 0.25),
                .arch_delay = (1.1 + 0.3 * rank + 0.08 * habit.whorl + 1.6 * (1 - maturity)) * vary(random, 0.2),
                .sway = scatter(random, 0.1 + 0.35 * habit.disorder),
                .sag = habit.sag * rank * maturity,
                .flare = 0.6 * angle,
                .meander = random.uniform(0.03, 0.25),
                .meander_phase = random.uniform(0, full_turn),
                .steps = 28};
  course.arch = std::min(course.arch, 3.2 - angle);
  if (chance(random, 0.08 * opened)) {
    course.arch *= 0.5;
    course.kink = random.uniform(0.7, 1.5);
    course.kink_at = random.uniform(0.3, 0.75);
  }
  const Blade blade{.width = habit.width * size * (1.25 - 0.25 * rank - 0.7 * wear) * vary(random, 0.1),
                    .widest_at = random.uniform(0.35, 0.55),
                    .base_width = random.uniform(0.5, 0.8),
                    .taper = random.uniform(0.65, 1.05),
                    .cup = random.uniform(0.2, 0.9) + 0.6 * (1 - maturity),
                    .crease = random.uniform(0.2, 0.9),
                    .wrap = 1.2 + 0.9 * (1 - maturity),
                    .wrap_reach = 0.12 + 0.1 * rank + 0.35 * (1 - maturity),
                    .twist = scatter(random, chance(random, 0.15) ? 2.5 * habit.twist : habit.twist),
                    .ripple = habit.ripple * vary(random, 0.3),
                    .waves = random.uniform(2.5, 6),
                    .strips = 3};
  // The midrib continues the back of the sheath, so that the rolled base encloses the shoot.
  Pose base = node.pitched(angle - course.flare);
  base.position = base.position - 0.8 * scale * habit.stem_radius * node.normal;
  add_blade(surface, random, Axis(base, course), blade);
}

/// Returns the stem.
inline Axis add_grass_shoot(Surface& surface, Random& random, const Pose& foot, const GrassHabit& habit, double scale) {
  Axis stem(foot, {.length = scale * habit.stem_length,
                   .arch = scatter(random, 1.5 * habit.lean),
                   .sway = scatter(random, habit.lean),
                   .steps = 10});
  const double radius = scale * habit.stem_radius;
  add_tube(surface, stem,
           {.base = radius, .tip = radius * habit.stem_flare, .flatness = random.uniform(0.55, 0.9), .sides = 10});
  const double youngest_age = random.uniform(0.15, 1), spacing = random.uniform(0.8, 1.2);
  const double longest = std::max(1.0, habit.leaves - 1 + youngest_age - habit.whorl);
  for (int leaf = 0; leaf < habit.leaves; ++leaf) {
    const double maturity = std::min(1.0, (habit.leaves - 1 - leaf + youngest_age) / habit.whorl);
    const double level = std::pow(std::min(1.0, leaf / (longest + 0.2 * habit.whorl)), spacing);
    const double height = std::lerp(habit.first_node, 1.0, level) + scatter(random, 0.12 / habit.leaves);
    const double heading = leaf * (half_turn + habit.drift) + scatter(random, habit.disorder + (leaf < 2 ? 0.2 : 0));
    const Pose node = stem.at(std::clamp(height, 0.0, 0.97)).rolled(heading);
    add_grass_leaf(surface, random, node, habit, scale, std::min(1.0, leaf / longest), maturity);
  }
  return stem;
}

inline void add_grass(Surface& surface, Random& random) {
  GrassHabit habit = chance(random, 0.8) ? maize_habit(random) : sorghum_habit(random);
  const Pose foot = leaning(random, habit.lean);
  add_grass_shoot(surface, random, foot, habit, 1);
  const int tillers = habit.leaves > 3 && chance(random, 0.06) ? between(random, 1, 3) : 0;
  for (int tiller = 0; tiller < tillers; ++tiller) {
    habit.leaves = between(random, 3, 5);
    habit.whorl = 1.5;
    const Pose base = foot.rolled(tiller * golden_angle).pitched(random.uniform(0.25, 0.6));
    add_grass_shoot(surface, random, base, habit, random.uniform(0.45, 0.8));
  }
}

}  // namespace mrc::detail::procedural
