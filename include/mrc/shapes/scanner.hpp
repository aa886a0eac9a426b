#pragma once

// A virtual scanner for clouds: what a distant sensor would see of a surface that is known only by its points.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "mrc/core/random.hpp"
#include "mrc/geometry/frame.hpp"

namespace mrc {

/// Where the sensor is, in radians, with z up.
struct Viewpoint {
  double heading = 0;
  double elevation = 0;

  static Viewpoint random(Random& random) {
    return {random.uniform(0, 2 * std::numbers::pi), random.uniform(-0.15, 1.1)};
  }

  /// From one of the four sides, squarely.
  static Viewpoint along_an_axis(Random& random) {
    return {static_cast<double>(random.below(4)) * std::numbers::pi / 2, 0};
  }
};

/// Turns a cloud so that the sensor is far along +x.
template <class T>
void face_sensor(std::vector<Point<T>>& cloud, Viewpoint view) {
  rotate(cloud, Axis::z, -view.heading);
  rotate(cloud, Axis::y, view.elevation);
}

/// The points that no nearer point covers. Each covers a disc of `radius`, which should close the gaps between them.
/// It covers only what is more than `depth` radii behind it, or a slanted surface would hide itself.
template <class T>
std::vector<Index> visible_points(std::vector<Point<T>> cloud, Viewpoint view, double radius, double depth = 2) {
  face_sensor(cloud, view);
  const Box box = bounds(cloud);

  constexpr Size reach = 2, most_cells = 2048;
  const double cell = std::max(radius / (reach + 0.5), box.longest_side() / most_cells);
  const auto along = [&](double value, int axis) { return static_cast<Size>((value - box.min[axis]) / cell) + reach; };
  const Size width = along(box.max[1], 1) + reach + 1;
  const Size height = along(box.max[2], 2) + reach + 1;
  const auto cell_of = [&](const Point<T>& point) { return along(point[2], 2) * width + along(point[1], 1); };

  std::vector<T> front(width * height, std::numeric_limits<T>::lowest());
  for (const Point<T>& point : cloud) {
    T* const centre = front.data() + cell_of(point);
    for (Size v = -reach; v <= reach; ++v) {
      const Size half = std::abs(v) == reach ? reach - 1 : reach;
      for (Size u = -half; u <= half; ++u) centre[v * width + u] = std::max(centre[v * width + u], point[0]);
    }
  }
  std::vector<Index> visible;
  for (Index i = 0; i < std::ssize(cloud); ++i) {
    if (cloud[i][0] >= front[cell_of(cloud[i])] - depth * radius) visible.push_back(i);
  }
  return visible;
}

}  // namespace mrc
