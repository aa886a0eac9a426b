#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "mrc/cloud/mesh.hpp"
#include "mrc/shapes/pose.hpp"

namespace mrc::detail::procedural {

/// Patches of quadrilaterals, from which points are drawn uniformly by area.
class Surface {
 public:
  /// `grid` holds rows of `columns` vertices.
  void add_patch(const std::vector<Vector>& grid, Index columns) {
    const auto first = static_cast<Index>(mesh_.vertices.size());
    for (const Vector& vertex : grid) mesh_.vertices.push_back({vertex.x, vertex.y, vertex.z});
    for (Index row = first; row + columns < std::ssize(mesh_.vertices); row += columns) {
      for (Index corner = row; corner + 1 < row + columns; ++corner) {
        mesh_.triangles.push_back({corner, corner + 1, corner + columns});
        mesh_.triangles.push_back({corner + columns + 1, corner + 1, corner + columns});
      }
    }
  }

  /// Takes out the triangles that are wholly lower than `z`.
  void remove_below(double z) {
    const auto is_low = [&](Index corner) { return vertex(corner).z < z; };
    std::erase_if(mesh_.triangles, [&](const Triangle& corners) { return std::ranges::all_of(corners, is_low); });
  }

  double area() const { return mesh_.area(); }

  /// Calls visit(a, b, c) with the corners.
  template <class Visit>
  void for_each_triangle(const Visit& visit) const {
    for (const auto& [a, b, c] : mesh_.triangles) visit(vertex(a), vertex(b), vertex(c));
  }

  std::vector<Point<double>> sample(Random& random, Size count) const { return sample_mesh(mesh_, random, count); }

 private:
  Vector vertex(Index index) const { return std::make_from_tuple<Vector>(mesh_.vertices[index]); }

  Mesh mesh_;
};

}  // namespace mrc::detail::procedural
