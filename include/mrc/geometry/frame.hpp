#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "mrc/core/points.hpp"

namespace mrc {

enum class Axis { x, y, z };

/// How far along the up axis a point is.
inline double height(const Point<double>& point, Axis up) { return point[static_cast<int>(up)]; }

/// A height that nothing is below.
inline constexpr double no_floor = -std::numeric_limits<double>::infinity();

inline bool is_finite(const Point<double>& point) {
  return std::isfinite(point[0]) && std::isfinite(point[1]) && std::isfinite(point[2]);
}

inline bool all_finite(const std::vector<Point<double>>& cloud) {
  return std::ranges::all_of(cloud, [](const Point<double>& point) { return is_finite(point); });
}

/// Turns a cloud about an axis through the origin, anticlockwise, by an angle in radians.
template <class T>
void rotate(std::vector<Point<T>>& cloud, Axis about, double angle) {
  const int u = (static_cast<int>(about) + 1) % 3, v = (u + 1) % 3;
  const auto cosine = static_cast<T>(std::cos(angle)), sine = static_cast<T>(std::sin(angle));
  for (Point<T>& point : cloud) {
    const T turned = cosine * point[u] - sine * point[v];
    point[v] = sine * point[u] + cosine * point[v];
    point[u] = turned;
  }
}

/// An axis-aligned bounding box, empty at first.
struct Box {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();
  Point<double> min{unbounded, unbounded, unbounded};
  Point<double> max{-unbounded, -unbounded, -unbounded};

  void include(const Point<double>& point) {
    for (int axis = 0; axis < 3; ++axis) {
      min[axis] = std::min(min[axis], point[axis]);
      max[axis] = std::max(max[axis], point[axis]);
    }
  }

  Point<double> centre() const { return {(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2}; }
  double longest_side() const { return std::max({max[0] - min[0], max[1] - min[1], max[2] - min[2]}); }
  double diagonal() const { return std::hypot(max[0] - min[0], max[1] - min[1], max[2] - min[2]); }
};

template <class T>
Box bounds(const std::vector<Point<T>>& cloud) {
  Box box;
  for (const Point<T>& point : cloud) box.include({point[0], point[1], point[2]});
  return box;
}

/// Takes a user's coordinates, in double, to small ones with z up that float can hold, and back.
struct Frame {
  Point<double> centre{};
  double radius = 1;  ///< The length that becomes 1.
  Axis up = Axis::z;

  /// The frame in which the box is centred and its longest side spans (-1, 1).
  static Frame around(const Box& box, Axis up = Axis::z) { return {box.centre(), box.longest_side() / 2, up}; }

  Point<float> enter(const Point<double>& point) const {
    Point<float> local{};
    for (int axis = 0; axis < 3; ++axis)
      local[axis] = static_cast<float>((point[outer(axis)] - centre[outer(axis)]) / radius);
    return local;
  }

  template <class T>
  std::vector<Point<float>> enter(const std::vector<Point<T>>& cloud) const {
    std::vector<Point<float>> local;
    local.reserve(cloud.size());
    for (const Point<T>& point : cloud) local.push_back(enter(Point<double>{point[0], point[1], point[2]}));
    return local;
  }

  Point<double> leave(const Point<float>& local) const {
    Point<double> point{};
    for (int axis = 0; axis < 3; ++axis) point[outer(axis)] = local[axis] * radius + centre[outer(axis)];
    return point;
  }

  std::vector<Point<double>> leave(const std::vector<Point<float>>& local) const {
    std::vector<Point<double>> cloud;
    cloud.reserve(local.size());
    for (const Point<float>& point : local) cloud.push_back(leave(point));
    return cloud;
  }

 private:
  /// The axes are cycled rather than swapped, so that shapes are not mirrored.
  int outer(int axis) const { return (axis + static_cast<int>(up) + 1) % 3; }
};

}  // namespace mrc
