#pragma once

#include <array>
#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

#include "mrc/cloud/mesh.hpp"
#include "mrc/shapes/pose.hpp"

namespace mrc {

struct LabelledShape {
  std::vector<Point<double>> points;
  std::vector<int> organs = {};  ///< One for each point, or none.
};

namespace detail::procedural {

/// Patches of quadrilaterals, from which points are drawn uniformly by area.
class Surface {
 public:
  /// `grid` holds rows of `columns` vertices.
  void add_patch(const std::vector<Vector>& grid, std::size_t columns) {
    add_patch(grid, columns, 0, [](Vector) { return false; });
  }

  /// The same, without the part where `hidden(point)` holds.
  template <class Hidden>
  void add_patch(const std::vector<Vector>& grid, std::size_t columns, int organ, const Hidden& hidden) {
    std::vector<Corner> corners;
    corners.reserve(grid.size());
    for (const Vector point : grid) corners.push_back({add_vertex(point), hidden(point)});
    for (std::size_t row = 0; row + columns < grid.size(); row += columns) {
      for (std::size_t i = row; i + 1 < row + columns; ++i) {
        add_clipped({corners[i], corners[i + 1], corners[i + columns]}, hidden);
        add_clipped({corners[i + columns + 1], corners[i + 1], corners[i + columns]}, hidden);
      }
    }
    organs_.resize(mesh_.triangles.size(), organ);
  }

  double area() const { return mesh_.area(); }

  /// Calls visit(a, b, c) with the corners.
  template <class Visit>
  void for_each_triangle(const Visit& visit) const {
    for (const auto& [a, b, c] : mesh_.triangles) visit(vertex(a), vertex(b), vertex(c));
  }

  std::vector<Point<double>> sample(Random& random, Size count) const { return sample_mesh(mesh_, random, count); }

  LabelledShape labelled_sample(Random& random, Size count) const {
    MeshSample sample = sample_triangles(mesh_, random, count);
    LabelledShape shape{std::move(sample.points), {}};
    shape.organs.reserve(count);
    for (const Index triangle : sample.triangles) shape.organs.push_back(organs_[triangle]);
    return shape;
  }

 private:
  struct Corner {
    Index vertex;
    bool hidden;
  };

  Vector vertex(Index index) const { return std::make_from_tuple<Vector>(mesh_.vertices[index]); }

  Index add_vertex(Vector point) {
    mesh_.vertices.push_back({point.x, point.y, point.z});
    return static_cast<Index>(mesh_.vertices.size() - 1);
  }

  template <class Hidden>
  void add_clipped(const std::array<Corner, 3>& corners, const Hidden& hidden) {
    std::array<Index, 4> outline{};
    int size = 0;
    for (int side = 0; side < 3; ++side) {
      const Corner from = corners[side], to = corners[(side + 1) % 3];
      if (!from.hidden) outline[size++] = from.vertex;
      if (from.hidden != to.hidden) outline[size++] = add_vertex(last_visible(from, to, hidden));
    }
    for (int last = 2; last < size; ++last) mesh_.triangles.push_back({outline[0], outline[last - 1], outline[last]});
  }

  /// By bisection, on an edge with one hidden end.
  template <class Hidden>
  Vector last_visible(Corner from, Corner to, const Hidden& hidden) const {
    Vector outside = vertex(from.vertex), inside = vertex(to.vertex);
    if (from.hidden) std::swap(outside, inside);
    for (int halving = 0; halving < 4; ++halving) {
      const Vector middle = 0.5 * (outside + inside);
      (hidden(middle) ? inside : outside) = middle;
    }
    return outside;
  }

  Mesh mesh_;
  std::vector<int> organs_;  ///< One for each triangle.
};

}  // namespace detail::procedural
}  // namespace mrc
