#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "mrc/shapes/axis.hpp"
#include "mrc/shapes/surface.hpp"

namespace mrc::detail::procedural {

struct Girth {
  double base = 0, tip = 0;  ///< Radii.
  double flatness = 1;       ///< The radius along `side` over that along `normal`.
  int sides = 8;

  double radius_at(double along) const { return std::lerp(base, tip, along); }
};

/// The vertices of a wall around an axis, with a row for each corner of the section. `offset(step, angle, outward)`
/// places a vertex relative to the axis; `outward` is where it would be with a radius of 1.
template <class Offset>
std::vector<Vector> tube_grid(const Axis& axis, const Girth& girth, const Offset& offset) {
  std::vector<Vector> grid;
  grid.reserve(static_cast<std::size_t>(girth.sides + 1) * (axis.steps() + 1));
  for (int corner = 0; corner <= girth.sides; ++corner) {
    const double angle = full_turn * (corner % girth.sides) / girth.sides;
    const double across = girth.flatness * std::sin(angle), up = std::cos(angle);
    for (int step = 0; step <= axis.steps(); ++step) {
      const Pose& pose = axis[step];
      grid.push_back(pose.position + offset(step, angle, across * pose.side + up * pose.normal));
    }
  }
  return grid;
}

inline void add_tube(Surface& surface, const Axis& axis, const Girth& girth) {
  const auto smooth = [&](int step, double, Vector outward) { return girth.radius_at(axis.along(step)) * outward; };
  surface.add_patch(tube_grid(axis, girth, smooth), axis.steps() + 1);
}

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
