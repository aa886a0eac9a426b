#pragma once

#include <algorithm>
#include <cmath>

#include "mrc/shapes/plants/blade.hpp"
#include "mrc/shapes/plants/stem.hpp"

namespace mrc::detail::procedural {

/// What the broad leaves of one plant have in common.
struct Foliage {
  Blade blade{};
  double droop = 0;  ///< The blade's angle below the horizontal at its base.
  double arch = 0.5;
  double disorder = 0.2;  ///< How far single leaves depart from these, in radians.
  int steps = 24;
};

/// A blade at the end of a stalk. It turns most of the way to the light, whatever the slope of the stalk, unless it
/// is young: `grown` runs from 0, upright and folded, to 1.
inline void add_broad_leaf(Body& body, Random& random, const Pose& stalk, double length, const Foliage& foliage,
                           double grown = 1) {
  Blade blade = foliage.blade;
  blade.outline.width *= vary(random, 0.08);
  blade.relief.fold += 0.9 * (1 - grown) * (1 - grown);
  blade.relief.cup += scatter(random, foliage.disorder);
  blade.relief.curl *= vary(random, 0.3);
  blade.relief.twist = scatter(random, 1.5 * foliage.disorder);
  const double elevation = std::atan2(stalk.forward.z, stalk.normal.z);
  const double turn = (0.3 + 0.7 * grown) * (0.7 * elevation + foliage.droop) + scatter(random, foliage.disorder);
  const Course course{.length = length,
                      .arch = foliage.arch * vary(random, 0.3),
                      .arch_delay = random.uniform(0.8, 2.2),
                      .sway = scatter(random, 0.2),
                      .flare = 0.7 * turn,
                      .meander = random.uniform(0, 0.2),
                      .meander_phase = random.uniform(0, full_turn),
                      .steps = foliage.steps};
  const Pose base = stalk.pitched(0.3 * turn).rolled(scatter(random, foliage.disorder));
  add_blade(body, random, base, course, blade);
}

struct Petiole {
  double length = 0.5, radius = 0.02, arch = 0.3;
  double hair = 0;
  int steps = 12;
};

/// Returns the midline, for blades to be set on.
inline Axis add_petiole(Body& body, Random& random, const Pose& base, const Petiole& petiole) {
  const Shoot stalk(base, {.length = petiole.length,
                           .arch = petiole.arch,
                           .arch_delay = random.uniform(0.6, 2),
                           .sway = scatter(random, 0.2),
                           .meander = random.uniform(0, 0.08),
                           .meander_phase = random.uniform(0, full_turn),
                           .steps = petiole.steps});
  const Girth girth{.base = petiole.radius, .tip = 0.7 * petiole.radius, .sides = 6};
  add_stem(body, random, stalk, girth, {.foot = 0.5, .grooves = 0.2, .hair = petiole.hair});
  return stalk.axis();
}

/// Two like leaves on opposite sides of a node, such as cotyledons.
inline void add_leaf_pair(Body& body, Random& random, Shoot& stem, double fraction, double heading,
                          const Petiole& petiole, double length, const Foliage& foliage) {
  const double spread = random.uniform(0.4, 1.05);
  for (const double side : {0.0, half_turn + scatter(random, 0.15)}) {
    const Pose base = stem.sprout(fraction, heading + side).pitched(spread + scatter(random, 0.12));
    const Axis stalk = add_petiole(body, random, base, petiole);
    add_broad_leaf(body, random, stalk.tip(), length * vary(random, 0.07), foliage);
  }
}

/// Long and narrow as in tomato, or round.
inline Foliage cotyledon_foliage(Random& random, bool narrow) {
  return {.blade = {.outline = {.width = narrow ? random.uniform(0.22, 0.45) : random.uniform(0.5, 0.9),
                                .widest_at = random.uniform(0.38, 0.55),
                                .base_width = 0.15,
                                .shoulder = random.uniform(0.6, narrow ? 1.4 : 0.9),
                                .taper = narrow ? random.uniform(0.55, 0.9) : 0.5},
                    .relief = {.fold = random.uniform(0, 0.4),
                               .cup = random.uniform(-0.9, 0.3),
                               .curl = -random.uniform(0, 1),
                               .crumple = random.uniform(0.05, 0.25)},
                    .strips = 5},
          .droop = random.uniform(-0.45, 0.1),
          .arch = narrow ? random.uniform(0.6, 2.3) : random.uniform(0.1, 0.7),
          .disorder = random.uniform(0.06, 0.22)};
}

/// The stem of a broad-leaved plant, which leans by about `lean` radians and then rights itself.
inline Shoot upright_shoot(Random& random, double length, double lean) {
  const Pose foot = leaning(random, lean);
  return {foot,
          {.length = length,
           .arch = scatter(random, 0.2),
           .sway = scatter(random, 0.2),
           .sag = -random.uniform(0, 1.5),
           .meander = random.uniform(0.02, 0.2),
           .meander_phase = random.uniform(0, full_turn),
           .steps = 48}};
}

inline void add_herb_stem(Body& body, Random& random, const Shoot& stem, double radius, double hair) {
  const Girth girth{
      .base = radius, .tip = radius * random.uniform(0.55, 1), .flatness = random.uniform(0.85, 1), .sides = 10};
  const StemRelief relief{.foot = random.uniform(-0.15, 0.3),
                          .neck = 0.03,
                          .node = random.uniform(0.3, 0.9),
                          .node_reach = random.uniform(0.06, 0.15),
                          .grooves = random.uniform(0.03, 0.2),
                          .hair = hair,
                          .closed = true};
  add_stem(body, random, stem, girth, relief);
}

/// Where a node is along a stem whose nodes run from the fraction `from` to the tip. Young internodes are short.
inline double node_height(double from, int node, int nodes) {
  const double youth = (node + 1.0) / nodes;
  return std::lerp(from, 0.98, 1 - std::pow(1 - youth, 1.7));
}

/// The size of a leaf relative to a grown one, `age` leaves after it appeared, if growing takes `duration` leaves.
inline double expansion(double age, double duration) { return std::min(1.0, 0.15 + 0.85 * age / duration); }

}  // namespace mrc::detail::procedural
