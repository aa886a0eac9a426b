#pragma once

// Grasses past the seedling stage, whose leaves are many and thin beside the whole plant.

#include <cmath>

#include "mrc/shapes/plants/grass.hpp"

namespace mrc::detail::procedural {

/// A bare stalk that carries the flowers clear of the last leaf. Returns its tip.
inline Pose add_peduncle(Body& body, Random& random, const Pose& top, double length, double radius) {
  const Shoot stalk(top.advanced(-0.05), {.length = 0.05 + length, .arch = scatter(random, 0.1), .steps = 8});
  add_stem(body, random, stalk, {.base = radius, .tip = 0.8 * radius, .sides = 6}, {});
  return stalk.axis().tip();
}

/// A rough spindle of florets: a branch of a tassel, an ear of wheat or a head of sorghum.
inline Axis add_spike(Body& body, Random& random, const Pose& base, double length, double radius, double sag) {
  const Shoot spike(base, {.length = length, .arch = scatter(random, 0.15), .sag = sag, .steps = 14});
  add_stem(body, random, spike, {.base = 0.4 * radius, .tip = 0.35 * radius, .sides = radius > 0.01 ? 10 : 4},
           {.belly = 1.5, .lumps = 0.15, .hair = 0.6, .closed = true});
  return spike.axis();
}

inline void add_tassel(Body& body, Random& random, const Pose& base) {
  const double radius = random.uniform(0.003, 0.006);
  const double length = random.uniform(0.3, 0.5);
  const double spread = random.uniform(0.2, 0.9);
  const Axis spike = add_spike(body, random, base, length, 1.3 * radius, 0.3);
  for (int branch = 0, branches = between(random, 2, 14); branch < branches; ++branch) {
    const Pose node = spike.at(random.uniform(0, 0.35)).rolled(branch * golden_angle);
    const Pose outward = node.pitched(spread * vary(random, 0.25));
    add_spike(body, random, outward, 0.55 * length * vary(random, 0.2), radius, 1.5 * spread);
  }
}

/// A cob in its husk, with a tuft of silks. It stands in the plane of the leaves, in one of their axils.
inline void add_ear(Body& body, Random& random, const Pose& node) {
  const Pose facing = node.rolled(half_turn * between(random, 0, 1));
  const Pose base = facing.pitched(random.uniform(0.15, 0.55));
  const double length = random.uniform(0.22, 0.4);
  const double radius = length * random.uniform(0.04, 0.06);
  const Shoot ear(base, {.length = length, .steps = 16});
  add_stem(body, random, ear, {.base = radius, .tip = 0.6 * radius, .sides = 12},
           {.belly = 1.2, .grooves = 0.12, .closed = true});
  const Pose silks = ear.axis().tip().advanced(-0.02).pitched(0.5);
  add_spike(body, random, silks, random.uniform(0.04, 0.1), 0.012, 2);
}

/// The props that maize sends down from its lowest node.
inline void add_brace_roots(Body& body, Random& random, const Pose& foot) {
  const double height = random.uniform(0.03, 0.07);
  for (int root = 0, roots = between(random, 4, 10); root < roots; ++root) {
    const Pose base = foot.advanced(height).rolled(root * golden_angle).pitched(random.uniform(1.9, 2.4));
    const Shoot prop(base, {.length = 2 * height, .sag = 1, .steps = 4});
    add_stem(body, random, prop, {.base = 0.004, .tip = 0.003, .sides = 4}, {});
  }
}

/// Maize or sorghum in the field.
inline void add_tall_cereal(Body& body, Random& random) {
  const bool flowering = chance(random, 0.5);
  const bool sorghum = chance(random, 0.2);
  const GrassHabit habit = tall_habit(random, flowering);
  const Pose foot = leaning(random, habit.lean);
  const Axis stem = add_grass_shoot(body, random, foot, habit, 1);
  body.stand_on_ground();
  if (chance(random, 0.2)) add_brace_roots(body, random, foot);
  if (chance(random, 0.2)) {
    const GrassHabit sucker = maize_habit(random);
    add_tillers(body, random, foot, sucker, between(random, 1, 3), sorghum ? 0.8 : 0.4);
  }
  if (!flowering) return;
  const Pose top = add_peduncle(body, random, stem.tip(), random.uniform(0.02, 0.2), 0.006);
  if (sorghum) {
    const double length = random.uniform(0.22, 0.4);
    add_spike(body, random, top, length, length * random.uniform(0.08, 0.17), 0.3);
    return;
  }
  add_tassel(body, random, top);
  for (int ears = between(random, 0, 2); ears > 0; --ears) add_ear(body, random, stem.at(random.uniform(0.35, 0.58)));
}

/// Wheat, barley or rice: a tuft of slender shoots.
inline void add_tillered_cereal(Body& body, Random& random) {
  const bool flowering = chance(random, 0.25);
  GrassHabit habit = wheat_habit(random, flowering);
  const Pose foot = leaning(random, 0.05);
  const double spread = random.uniform(0.1, flowering ? 0.35 : 0.9);
  const double crown = random.uniform(0, 0.05);
  for (int shoot = 0, shoots = between(random, 1, 8); shoot < shoots; ++shoot) {
    habit.leaves = between(random, shoot == 0 ? 3 : 2, shoot == 0 ? 5 : 4);
    Pose base = foot.rolled(shoot * golden_angle);
    base.position = -crown * random.uniform() * base.normal;
    base = base.pitched(spread * (shoot == 0 ? random.uniform(0, 0.3) : random.uniform(0.3, 1)));
    base = base.rolled(random.uniform(0, full_turn));
    const Axis stem = add_grass_shoot(body, random, base, habit, random.uniform(0.6, 1));
    if (!flowering) continue;
    const Pose top = add_peduncle(body, random, stem.tip(), random.uniform(0.05, 0.5), 0.005);
    add_spike(body, random, top, random.uniform(0.25, 0.4), 0.022, 1);
  }
}

}  // namespace mrc::detail::procedural
