#pragma once

#include <vector>

#include "mrc/core/error.hpp"
#include "mrc/core/points.hpp"
#include "mrc/core/random.hpp"
#include "mrc/shapes/solids.hpp"

namespace mrc {
namespace detail::procedural {

/// Four legs, two side panels or a pedestal, under a top of `size.x` by `size.y` at height `size.z`.
inline void add_legs(Surface& surface, Random& random, Vector size) {
  const double style = random.uniform();
  const double thickness = random.uniform(0.03, 0.1);
  const double splay = chance(random, 0.3) ? 0.15 : 0;
  if (style < 0.2) {
    add_cylinder(surface, {}, size.z, thickness);
    add_cylinder(surface, {}, 0.03, size.y * random.uniform(0.3, 0.5));
    return;
  }
  for (const int hand : {-1, 1}) {
    const double x = hand * (size.x - thickness) / 2;
    if (style < 0.35) {
      add_box(surface, upright(x, 0, 0), {thickness, size.y, size.z});
      continue;
    }
    for (const int end : {-1, 1}) {
      const Pose top = upright(x, end * (size.y - thickness) / 2, size.z);
      add_box(surface, top.pitched(half_turn + end * splay), {thickness, thickness, size.z});
    }
    if (style > 0.75) add_box(surface, upright(x, 0, 0.3 * size.z), {thickness / 2, size.y, thickness / 2});
  }
}

inline void add_table(Surface& surface, Random& random) {
  const Vector size{random.uniform(1, 2.4), 1, random.uniform(0.4, 1.3)};
  const double thickness = random.uniform(0.02, 0.15);
  if (chance(random, 0.25)) {
    add_legs(surface, random, {1, 1, size.z});
    add_cylinder(surface, upright(0, 0, size.z), thickness, random.uniform(0.7, 1));
    return;
  }
  add_legs(surface, random, size);
  const double overhang = random.uniform(0, 0.3);
  add_box(surface, upright(0, 0, size.z), {size.x + overhang, size.y + overhang, thickness});
  if (chance(random, 0.25)) add_box(surface, upright(0, 0, 0.3 * size.z), {size.x, size.y, 0.03});
}

inline void add_seat(Surface& surface, Random& random, bool sofa) {
  const Vector size{sofa ? random.uniform(1.1, 3.5) : random.uniform(0.85, 1.25), 1,
                    sofa ? random.uniform(0.02, 0.2) : random.uniform(0.6, 1.3)};
  const double padding = sofa ? random.uniform(0.15, 0.4) : random.uniform(0.04, 0.16);
  const double seat = sofa ? random.uniform(0.25, 0.5) : padding;
  const double height = random.uniform(0.7, sofa ? 1.1 : 1.5);
  add_legs(surface, random, size);
  add_box(surface, upright(0, 0, size.z), {size.x, size.y, seat});
  const Pose back = upright(0, -0.5, size.z).pitched(random.uniform(0, 0.3));
  const int slats = !sofa && chance(random, 0.5) ? between(random, 2, 6) : 0;
  const double open = slats > 0 ? height * random.uniform(0.4, 0.9) : 0;
  add_box(surface, back.advanced(open), {size.x, padding, height - open});
  for (int slat = 0; slat < slats; ++slat) {
    Pose foot = back;
    foot.position.x = (size.x - 0.07) * (slat / (slats - 1.0) - 0.5);
    add_box(surface, foot, {0.07, 0.04, open});
  }
  if (chance(random, sofa ? 0.85 : 0.4)) {
    const double arm = seat + random.uniform(0.15, 0.45);
    for (const double x : {-size.x / 2, size.x / 2}) {
      add_box(surface, upright(x, sofa ? 0 : 0.45, size.z), {padding, sofa ? 1 : padding, arm});
      if (!sofa) add_box(surface, upright(x, 0, size.z + arm), {padding, 1, 0.05});
    }
  }
  if (size.x > 2.4 && chance(random, 0.3)) add_box(surface, upright(size.x / 2 - 0.5, 1, size.z), {1, 1, seat});
}

inline void add_shelves(Surface& surface, Random& random) {
  const Vector size{random.uniform(0.4, 1.6), random.uniform(0.2, 0.55), random.uniform(0.5, 1.8)};
  const int levels = between(random, 1, 5), bays = between(random, 1, 3);
  for (int level = 0; level <= levels; ++level)
    add_box(surface, upright(0, 0, size.z * level / levels), {size.x, size.y, 0.02});
  for (int bay = 0; bay <= bays; ++bay)
    add_box(surface, upright(size.x * bay / bays - size.x / 2, 0, 0), {0.02, size.y, size.z});
  for (const double y : {-size.y / 2, size.y / 2}) {
    if (chance(random, y < 0 ? 0.75 : 0.35)) add_box(surface, upright(0, y, 0), {size.x, 0.02, size.z});
  }
}

inline void add_car(Surface& surface, Random& random) {
  const double length = random.uniform(2, 3.2);
  const double wheel = random.uniform(0.16, 0.26);
  const double body = random.uniform(0.25, 0.5);
  add_box(surface, upright(0, 0, wheel), {1, length, body});
  const Vector cabin{random.uniform(0.75, 1), length * random.uniform(0.3, 0.75), random.uniform(0.2, 0.45)};
  add_box(surface, upright(0, (length - cabin.y) * random.uniform(-0.5, 0.3), wheel + body), cabin);
  for (const int hand : {-1, 1}) {
    for (const int end : {-1, 1})
      add_cylinder(surface, upright(0.38 * hand, 0.31 * end * length, wheel).yawed(hand * quarter_turn), 0.15, wheel);
  }
}

inline void add_aircraft(Surface& surface, Random& random) {
  const double radius = random.uniform(0.04, 0.08);
  const double sweep = random.uniform(0, 0.7);
  const Vector wing{random.uniform(0.1, 0.25), 0.015, random.uniform(0.35, 0.65)};
  const Pose tail = upright(0, 0.5, 0).pitched(quarter_turn);
  add_cone(surface, tail, 0.25, radius / 3, radius);
  add_cone(surface, tail.advanced(0.25), 0.62, radius, radius);
  add_cone(surface, tail.advanced(0.87), 0.13, radius, 0);
  add_box(surface, upright(0, 0.42, 0).pitched(-sweep), {0.015, 0.1, random.uniform(0.12, 0.25)});
  for (const int hand : {-1, 1}) {
    add_box(surface, tail.advanced(0.58).yawed(hand * (quarter_turn + sweep)), wing);
    add_box(surface, tail.advanced(0.08).yawed(hand * (quarter_turn + sweep)), 0.4 * wing);
  }
}

inline void add_lamp(Surface& surface, Random& random) {
  const double foot = random.uniform(0.15, 0.4);
  const double shade = random.uniform(0.2, 0.55);
  const double depth = random.uniform(0.2, 0.6);
  add_cylinder(surface, {}, random.uniform(0.02, 0.1), foot);
  const bool bent = chance(random, 0.3);
  const Axis pole(
      {},
      {.length = random.uniform(0.6, 2.5), .arch = bent ? random.uniform(1.5, 3) : 0, .arch_delay = 3, .steps = 12});
  add_tube(surface, pole, {.base = random.uniform(0.015, bent ? 0.03 : 0.15), .tip = 0.02});
  const double narrow = shade * random.uniform(0.2, 1);
  add_cone(surface, bent ? pole.tip() : pole.tip().advanced(-depth / 2), depth, bent ? narrow : shade,
           bent ? shade : narrow);
}

}  // namespace detail::procedural

/// `count` points in random order, uniform by area over a random chair, sofa, table, shelf, car, aircraft or lamp.
/// z is up; size and position are arbitrary. Throws std::invalid_argument if `count` is negative.
inline std::vector<Point<double>> furniture(Random& random, Size count) {
  using namespace detail::procedural;
  detail::require(count >= 0, "furniture: expected a count of 0 or more, got ", count);
  Surface surface;
  const double pick = random.uniform();
  if (pick < 0.38) {
    add_seat(surface, random, pick < 0.13);
  } else if (pick < 0.56) {
    add_table(surface, random);
  } else if (pick < 0.68) {
    add_shelves(surface, random);
  } else if (pick < 0.8) {
    add_car(surface, random);
  } else if (pick < 0.88) {
    add_aircraft(surface, random);
  } else {
    add_lamp(surface, random);
  }
  return surface.sample(random, count);
}

}  // namespace mrc
