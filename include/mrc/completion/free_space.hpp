#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "mrc/geometry/thinning.hpp"

namespace mrc {

/// The space that a sensor saw to be empty: what lies between it and the points that it measured.
template <GeometryBackend B>
class FreeSpace {
 public:
  FreeSpace(B& backend, const Point<float>& sensor, const std::vector<Point<float>>& scan)
      : backend_(&backend),
        sensor_(sensor),
        hits_(at_most<float>(most_rays, scan)),
        rays_(backend, directions(hits_)),
        spacing_(spacing(backend, hits_)) {}

  /// For each point, whether the ray that passes nearest to it passes near, and goes on well beyond it.
  std::vector<bool> contains(std::span<const Point<float>> cloud) const {
    const ResidentCloud queries(*backend_, directions(cloud));
    const Neighbours<float> nearest = knn(*backend_, queries.view(), rays_.view(), 1);
    std::vector<bool> inside(cloud.size());
    for (std::size_t i = 0; i < cloud.size(); ++i) {
      const bool on_ray = std::sqrt(nearest.squared_distances[i]) * range(cloud[i]) < 2 * spacing_;
      inside[i] = on_ray && range(cloud[i]) < range(hits_[nearest.indices[i]]) - 3 * spacing_;
    }
    return inside;
  }

 private:
  static constexpr Size most_rays = 1 << 16;

  double range(const Point<float>& point) const {
    return std::hypot(double{point[0]} - sensor_[0], double{point[1]} - sensor_[1], double{point[2]} - sensor_[2]);
  }

  std::vector<Point<float>> directions(std::span<const Point<float>> targets) const {
    std::vector<Point<float>> cloud(targets.data(), targets.data() + targets.size());
    for (Point<float>& point : cloud) {
      const double length = range(point);
      for (int axis = 0; axis < 3; ++axis)
        point[axis] = static_cast<float>((double{point[axis]} - sensor_[axis]) / length);
    }
    return cloud;
  }

  B* backend_;
  Point<float> sensor_;
  std::vector<Point<float>> hits_;
  ResidentCloud rays_;
  double spacing_;
};

}  // namespace mrc
