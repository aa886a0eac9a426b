#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "mrc/core/points.hpp"
#include "mrc/core/random.hpp"
#include "mrc/shapes/pose.hpp"

namespace mrc::detail::procedural {

/// Patches of quadrilaterals, from which points are drawn uniformly by area.
class Surface {
 public:
  /// `grid` holds rows of `columns` vertices.
  void add_patch(const std::vector<Vector>& grid, std::size_t columns) {
    const std::size_t first = vertices_.size();
    vertices_.insert(vertices_.end(), grid.begin(), grid.end());
    for (std::size_t row = first; row + columns < vertices_.size(); row += columns) {
      for (std::size_t corner = row; corner + 1 < row + columns; ++corner) {
        add_triangle(corner, corner + 1, corner + columns);
        add_triangle(corner + columns + 1, corner + 1, corner + columns);
      }
    }
  }

  /// Takes out the triangles that are wholly lower than `z`.
  void remove_below(double z) {
    area_ = 0;
    for (const auto& [a, b, c, area_so_far] : std::exchange(triangles_, {})) {
      if (std::max({vertices_[a].z, vertices_[b].z, vertices_[c].z}) >= z) add_triangle(a, b, c);
    }
  }

  double area() const { return area_; }

  /// Calls visit(a, b, c) with the corners.
  template <class Visit>
  void for_each_triangle(const Visit& visit) const {
    for (const Triangle& each : triangles_) visit(vertices_[each.a], vertices_[each.b], vertices_[each.c]);
  }

  /// One point in each of `count` equal shares of the area, which needs no search and leaves thin stalks unbroken.
  /// They are shuffled, so that any prefix is a fair sample too. The surface must not be empty.
  std::vector<Point<double>> sample(Random& random, Size count) const {
    std::vector<Point<double>> cloud(count);
    auto triangle = triangles_.begin();
    for (Size index = 0; index < count; ++index) {
      const double target = (index + random.uniform()) / count * area_;
      while (triangle->area_so_far < target && triangle + 1 != triangles_.end()) ++triangle;
      double u = random.uniform(), v = random.uniform();
      if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
      }
      const Vector origin = vertices_[triangle->a];
      const Vector point = origin + u * (vertices_[triangle->b] - origin) + v * (vertices_[triangle->c] - origin);
      cloud[index] = {point.x, point.y, point.z};
      std::swap(cloud[index], cloud[random.below(index + 1)]);
    }
    return cloud;
  }

 private:
  struct Triangle {
    std::size_t a, b, c;
    double area_so_far;
  };

  void add_triangle(std::size_t a, std::size_t b, std::size_t c) {
    area_ += norm(cross(vertices_[b] - vertices_[a], vertices_[c] - vertices_[a])) / 2;
    triangles_.push_back({a, b, c, area_});
  }

  std::vector<Vector> vertices_;
  std::vector<Triangle> triangles_;
  double area_ = 0;
};

}  // namespace mrc::detail::procedural
