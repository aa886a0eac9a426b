#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "mrc/cloud/cloud.hpp"
#include "mrc/cloud/mesh.hpp"

namespace mrc {
namespace detail {

/// Cuts off one ear after another: a corner whose triangle turns the polygon's way and covers no other corner.
inline void add_polygon(Mesh& mesh, std::span<const Index> polygon) {
  if (polygon.size() == 3) return mesh.triangles.push_back({polygon[0], polygon[1], polygon[2]});
  Point<double> up{};
  for (std::size_t last = 2; last < polygon.size(); ++last) {
    const Point<double> part = mesh.normal({polygon[0], polygon[last - 1], polygon[last]});
    for (int axis = 0; axis < 3; ++axis) up[axis] += part[axis];
  }
  const auto turns_left = [&](Index a, Index b, Index c) {
    const Point<double> normal = mesh.normal({a, b, c});
    return normal[0] * up[0] + normal[1] * up[1] + normal[2] * up[2] >= 0;
  };
  std::vector<Index> left(polygon.begin(), polygon.end());
  // Only a polygon that crosses itself runs out of ears.
  for (std::size_t tip = 1, misses = 0; left.size() > 3 && misses < left.size(); tip %= left.size()) {
    const Index a = left[(tip + left.size() - 1) % left.size()], b = left[tip], c = left[(tip + 1) % left.size()];
    const auto is_covered = [&](Index other) {
      const auto is_there = [&](Index corner) { return mesh.vertices[corner] == mesh.vertices[other]; };
      return turns_left(a, b, other) && turns_left(b, c, other) && turns_left(c, a, other) &&
             std::ranges::none_of(Triangle{a, b, c}, is_there);
    };
    if (turns_left(a, b, c) && std::ranges::none_of(left, is_covered)) {
      mesh.triangles.push_back({a, b, c});
      left.erase(left.begin() + static_cast<Size>(tip));
      misses = 0;
    } else {
      ++tip;
      ++misses;
    }
  }
  for (std::size_t last = 2; last < left.size(); ++last)
    mesh.triangles.push_back({left[0], left[last - 1], left[last]});
}

}  // namespace detail

/// The surface of a cloud's faces, which may be concave. Throws std::invalid_argument if a corner is not a point of it.
inline Mesh triangulate(const Cloud& cloud) {
  detail::require(cloud.faces.fit(cloud.size()), "triangulate: a face uses a point that the cloud lacks");
  Mesh mesh{cloud.points};
  for (Size face = 0; face < cloud.faces.size(); ++face) detail::add_polygon(mesh, cloud.faces[face]);
  return mesh;
}

}  // namespace mrc
