#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <limits>
#include <utility>
#include <vector>

#include "mrc/shapes/surface.hpp"

namespace mrc::detail::procedural {

inline constexpr int stem_organ = 1, first_leaf_organ = 2;

struct Patch {
  std::vector<Vector> grid;
  std::size_t columns = 0;
};

/// A piece of the inside of a stem.
struct Cylinder {
  Vector from, to;
  double radius = 0;

  bool contains(Vector point) const {
    const Vector axis = to - from, offset = point - from;
    const double along = dot(offset, axis), squared_length = dot(axis, axis);
    if (along < 0 || along > squared_length) return false;
    return (dot(offset, offset) - radius * radius) * squared_length < along * along;
  }
};

/// The box around some points, to rule out most cylinders quickly.
struct Extent {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();
  Vector low{unbounded, unbounded, unbounded}, high{-unbounded, -unbounded, -unbounded};

  void include(Vector p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }

  bool may_touch(const Cylinder& cylinder) const {
    const auto overlaps = [&](double Vector::* axis) {
      const auto [first, last] = std::minmax(cylinder.from.*axis, cylinder.to.*axis);
      return first - cylinder.radius < high.*axis && last + cylinder.radius > low.*axis;
    };
    return overlaps(&Vector::z) && overlaps(&Vector::x) && overlaps(&Vector::y);
  }
};

/// The organs of a plant while it is being built. Lengths are relative to a grown leaf.
class Body {
 public:
  /// With a `leaf_thickness` of 0, blades are single sheets.
  explicit Body(double leaf_thickness) : leaf_thickness_(leaf_thickness) {}

  double leaf_thickness() const { return leaf_thickness_; }

  void add_stem(Patch wall, std::vector<Cylinder> inside) { stems_.push_back({std::move(wall), std::move(inside)}); }

  /// `height` is that of the blade's base.
  void add_leaf(std::vector<Patch> faces, double height) { leaves_.push_back({std::move(faces), height}); }

  /// Hides what hangs below the foot. A plant in a pot has no such limit.
  void stand_on_ground() { ground_ = 0; }

  /// What a scanner could reach: nothing inside a stem or under the ground. Leaves are numbered from the lowest.
  Surface surface() && {
    Surface surface;
    for (const Stem& stem : stems_) add_exposed(surface, stem.wall, stem_organ);
    std::ranges::stable_sort(leaves_, {}, &Leaf::height);
    int organ = first_leaf_organ;
    for (const Leaf& leaf : leaves_) {
      const double before = surface.area();
      for (const Patch& face : leaf.faces) add_exposed(surface, face, organ);
      if (surface.area() > before) ++organ;
    }
    return surface;
  }

 private:
  struct Stem {
    Patch wall;
    std::vector<Cylinder> inside;
  };

  struct Leaf {
    std::vector<Patch> faces;
    double height;
  };

  void add_exposed(Surface& surface, const Patch& patch, int organ) const {
    Extent extent;
    for (const Vector vertex : patch.grid) extent.include(vertex);
    std::vector<Cylinder> nearby;
    for (const Stem& stem : stems_) {
      if (&stem.wall == &patch) continue;
      std::ranges::copy_if(stem.inside, std::back_inserter(nearby), [&](const auto& c) { return extent.may_touch(c); });
    }
    surface.add_patch(patch.grid, patch.columns, organ, [&](Vector point) {
      return point.z < ground_ || std::ranges::any_of(nearby, [&](const Cylinder& c) { return c.contains(point); });
    });
  }

  double leaf_thickness_;
  double ground_ = -Extent::unbounded;
  std::vector<Stem> stems_;
  std::vector<Leaf> leaves_;
};

}  // namespace mrc::detail::procedural
