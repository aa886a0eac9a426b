#pragma once

#include <vector>

#include "mrc/shapes/plants/stem.hpp"

namespace mrc::detail::procedural {

/// A closed box that extends `size.z` forward from the pose, and is centred on it along `side` (x) and `normal` (y).
inline void add_box(Surface& surface, const Pose& base, Vector size) {
  const Vector edges[3] = {size.x * base.side, size.y * base.normal, size.z * base.forward};
  const Vector corner = base.position - 0.5 * (edges[0] + edges[1]);
  for (int axis = 0; axis < 3; ++axis) {
    const Vector u = edges[(axis + 1) % 3], v = edges[(axis + 2) % 3];
    for (const Vector origin : {corner, corner + edges[axis]})
      surface.add_patch({origin, origin + u, origin + v, origin + u + v}, 2);
  }
}

/// The wall of a cylinder or a cone.
inline void add_cone(Surface& surface, const Pose& base, double length, double base_radius, double tip_radius) {
  add_tube(surface, Axis(base, {.length = length, .steps = 1}), {.base = base_radius, .tip = tip_radius, .sides = 20});
}

inline void add_cylinder(Surface& surface, const Pose& base, double length, double radius) {
  add_cone(surface, base, 0, 0, radius);
  add_cone(surface, base, length, radius, radius);
  add_cone(surface, base.advanced(length), 0, radius, 0);
}

inline Pose upright(double x, double y, double z) { return {.position = {x, y, z}}; }

}  // namespace mrc::detail::procedural
