#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "mrc/core/points.hpp"
#include "mrc/core/random.hpp"

namespace mrc {

using Triangle = std::array<Index, 3>;

struct Mesh {
  std::vector<Point<double>> vertices;
  std::vector<Triangle> triangles = {};

  /// Twice as long as the triangle's area.
  Point<double> normal(const Triangle& triangle) const {
    const Point<double> u = edge(triangle, 1), v = edge(triangle, 2);
    return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
  }

  double area(const Triangle& triangle) const {
    const auto [x, y, z] = normal(triangle);
    return std::sqrt(x * x + y * y + z * z) / 2;
  }

  double area() const {
    double sum = 0;
    for (const Triangle& triangle : triangles) sum += area(triangle);
    return sum;
  }

  /// From the triangle's first corner to another.
  Point<double> edge(const Triangle& triangle, int corner) const {
    const Point<double>&from = vertices[triangle[0]], &to = vertices[triangle[corner]];
    return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
  }
};

struct MeshSample {
  std::vector<Point<double>> points;
  std::vector<Index> triangles;  ///< The one that each point lies on.
};

/// One point in each of `count` equal shares of the area, which needs no search and leaves thin stalks unbroken.
/// They are shuffled, so that any prefix is a fair sample too. Throws std::invalid_argument without a triangle.
inline MeshSample sample_triangles(const Mesh& mesh, Random& random, Size count) {
  detail::require(!mesh.triangles.empty(), "sample_mesh: the mesh has no triangles");
  MeshSample sample{std::vector<Point<double>>(count), std::vector<Index>(count)};
  auto triangle = mesh.triangles.begin();
  const double area = mesh.area();
  double area_so_far = mesh.area(*triangle);
  for (Size index = 0; index < count; ++index) {
    const double target = (index + random.uniform()) / count * area;
    while (area_so_far < target && triangle + 1 != mesh.triangles.end()) area_so_far += mesh.area(*++triangle);
    double u = random.uniform(), v = random.uniform();
    if (u + v > 1) {
      u = 1 - u;
      v = 1 - v;
    }
    const Point<double> first = mesh.edge(*triangle, 1), second = mesh.edge(*triangle, 2);
    for (int axis = 0; axis < 3; ++axis)
      sample.points[index][axis] = mesh.vertices[triangle->front()][axis] + u * first[axis] + v * second[axis];
    sample.triangles[index] = static_cast<Index>(triangle - mesh.triangles.begin());
    const Size other = random.below(index + 1);
    std::swap(sample.points[index], sample.points[other]);
    std::swap(sample.triangles[index], sample.triangles[other]);
  }
  return sample;
}

/// The points of `sample_triangles`.
inline std::vector<Point<double>> sample_mesh(const Mesh& mesh, Random& random, Size count) {
  return sample_triangles(mesh, random, count).points;
}

}  // namespace mrc
