#pragma once

// Scans of dense clouds, with the flaws that show at the scale of a leaf. Lengths are in diagonals of the cloud's box.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "mrc/shapes/degradation.hpp"

namespace mrc {

/// The shares of scans that have each flaw.
struct DenseDegradation {
  double whole = 0.28;  ///< Nothing is missing.
  double from_above = 0.2;
  double several_views = 0.15;
  double crowded = 0.3;    ///< Neighbours stand in the way,
  double occluded = 0.25;  ///< or one large thing does.
  double sparse = 0.3;     ///< A few hundred or thousand noisy points of a denser surface.
  double mixed_pixels = 0.1;
  double doubled = 0.12;  ///< Part of the surface is there twice, as after poor registration.
  // Even the best scan has flaws. In these shares the truth has them too, so that they are not taken for gaps.
  double holed = 0.4;
  double clipped = 0.3;         ///< Some tips are broken or cut off.
  double unseen_inside = 0.25;  ///< It lacks what a ring of sensors cannot see.
};

struct DenseScan {
  std::vector<Point<float>> truth, points;
};

namespace detail {

class DenseScanner {
 public:
  /// `spacing` is in the cloud's units.
  DenseScanner(std::vector<Point<float>> cloud, double spacing, const DenseDegradation& shares, Random& random)
      : cloud_(std::move(cloud)),
        box_(bounds(cloud_)),
        spacing_(spacing / box_.diagonal()),
        shares_(shares),
        random_(&random) {}

  DenseScan scan() {
    const Viewpoint view = viewpoint();
    const bool whole = happens(shares_.whole), sparse = happens(shares_.sparse);
    if (happens(shares_.holed)) punch_holes();
    if (happens(shares_.clipped)) clip_tips();
    if (!sparse && happens(shares_.unseen_inside)) keep_what_a_ring_sees();
    const std::vector<bool> seen = whole ? std::vector(cloud_.size(), true) : look(view);
    if (happens(shares_.doubled)) misregister();
    add_noise(cloud_, 0.0012 * std::pow(random_->uniform(), 2));

    // The truth is what the same instrument would give from all round, so it is as dense as the scan.
    const double kept = sparse ? 1 : std::pow(spacing_ / log_uniform(0.001, 0.0055), 2);
    DenseScan result;
    for (std::size_t i = 0; i < cloud_.size(); ++i) {
      if (!happens(kept)) continue;
      result.truth.push_back(cloud_[i]);
      if (seen[i]) result.points.push_back(cloud_[i]);
    }
    if (10 * result.points.size() < result.truth.size()) result.points = result.truth;
    if (sparse) {
      random_->shuffle(result.points);
      result.points.resize(std::min(result.points.size(), static_cast<std::size_t>(log_uniform(200, 6000))));
      add_noise(result.points, random_->uniform(0, 0.0045));
    }
    if (happens(shares_.mixed_pixels)) add_mixed_pixels(result.points, view);
    return result;
  }

 private:
  bool happens(double chance) { return random_->uniform() < chance; }
  double log_uniform(double low, double high) { return low * std::pow(high / low, random_->uniform()); }
  float length(double diagonals) const { return static_cast<float>(diagonals * box_.diagonal()); }
  const Point<float>& any_of(const std::vector<Point<float>>& cloud) {
    return cloud[random_->below(std::ssize(cloud))];
  }

  static float squared_distance(const Point<float>& a, const Point<float>& b) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
  }

  Viewpoint viewpoint() {
    Viewpoint view = Viewpoint::random(*random_);
    if (happens(shares_.from_above)) view.elevation = random_->uniform(1.1, std::numbers::pi / 2);
    return view;
  }

  /// The cloud, and then turned copies of it between it and the sensor.
  std::vector<Point<float>> among_neighbours(Viewpoint view) {
    std::vector<Point<float>> scene = cloud_;
    const double width = std::max(box_.max[0] - box_.min[0], box_.max[1] - box_.min[1]);
    const double apart = width * random_->uniform(0.35, 0.8), first = view.heading + random_->uniform(-1.2, -0.4);
    for (int i = 0; i < 3; ++i) {
      std::vector<Point<float>> neighbour = cloud_;
      rotate(neighbour, Axis::z, random_->uniform(0, 2 * std::numbers::pi));
      const auto size = static_cast<float>(random_->uniform(0.8, 1.15));
      const Point<float> place{static_cast<float>(apart * std::cos(first + 0.8 * i)),
                               static_cast<float>(apart * std::sin(first + 0.8 * i)),
                               static_cast<float>((1 - size) * box_.min[2])};
      for (const auto& [x, y, z] : neighbour)
        scene.push_back({place[0] + size * x, place[1] + size * y, place[2] + size * z});
    }
    return scene;
  }

  std::vector<bool> look(Viewpoint view) {
    const float radius = length(std::max(spacing_ * random_->uniform(0.7, 1.2), random_->uniform(0.002, 0.008)));
    const std::vector<Point<float>> scene = happens(shares_.crowded) ? among_neighbours(view) : cloud_;
    std::vector<Index> visible = visible_points(scene, view, radius);
    if (happens(shares_.several_views)) visible.append_range(visible_points(scene, viewpoint(), radius));
    std::erase_if(visible, [&](Index i) { return i >= std::ssize(cloud_); });
    if (!visible.empty() && happens(shares_.occluded))
      occlude(cloud_, view, random_->uniform(0.1, 0.5), *random_, visible);
    std::vector<bool> seen(cloud_.size());
    for (const Index i : visible) seen[i] = true;
    return seen;
  }

  void keep_what_a_ring_sees() {
    const Size sensors = 3 + random_->below(3);
    const double first = random_->uniform(0, 2 * std::numbers::pi);
    const float radius = length(std::max(spacing_, random_->uniform(0.002, 0.005)));
    std::vector<bool> seen(cloud_.size());
    for (Size i = 0; i < sensors; ++i) {
      const Viewpoint view{first + 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(sensors),
                           random_->uniform(0, 0.7)};
      for (const Index point : visible_points(cloud_, view, radius)) seen[point] = true;
    }
    std::vector<Point<float>> kept;
    for (std::size_t i = 0; i < cloud_.size(); ++i) {
      if (seen[i]) kept.push_back(cloud_[i]);
    }
    cloud_ = std::move(kept);
  }

  void erase_around(const Point<float> centre, double radius) {
    constexpr std::size_t fewest_points = 1000;
    const float square = length(radius) * length(radius);
    if (cloud_.size() > fewest_points)
      std::erase_if(cloud_, [&](const Point<float>& point) { return squared_distance(point, centre) < square; });
  }

  void punch_holes() {
    for (Size left = random_->below(12); left > 0; --left) {
      const Point<float> centre = any_of(cloud_);
      erase_around(centre, random_->uniform(0.003, 0.009));
    }
  }

  void clip_tips() {
    for (Size left = 1 + random_->below(3); left > 0; --left) {
      const std::vector<float> way = random_->normals<float>(3);
      const auto along = [&](const Point<float>& p) { return way[0] * p[0] + way[1] * p[1] + way[2] * p[2]; };
      erase_around(std::ranges::max(cloud_, {}, along), random_->uniform(0.01, 0.06));
    }
  }

  /// Half of the points around some place move a little, all in one direction.
  void misregister() {
    const Point<float> centre = any_of(cloud_);
    const float radius = length(random_->uniform(0.1, 0.5));
    Point<float> shift;
    for (float& along : shift) along = length(random_->uniform(-0.004, 0.004));
    for (Point<float>& point : cloud_) {
      if (squared_distance(point, centre) > radius * radius || happens(0.5)) continue;
      for (int axis = 0; axis < 3; ++axis) point[axis] += shift[axis];
    }
  }

  void add_noise(std::vector<Point<float>>& cloud, double deviation) {
    // The difference of two uniform numbers is near enough to a normal one, and much quicker.
    const float reach = length(std::sqrt(6) * deviation);
    for (Point<float>& point : cloud) {
      for (float& coordinate : point) {
        const double ahead = random_->uniform();
        coordinate += reach * static_cast<float>(ahead - random_->uniform());
      }
    }
  }

  /// A beam that grazes an edge returns a point somewhere behind it.
  void add_mixed_pixels(std::vector<Point<float>>& scan, Viewpoint view) {
    const double level = std::cos(view.elevation);
    const Point<double> to_sensor{level * std::cos(view.heading), level * std::sin(view.heading),
                                  std::sin(view.elevation)};
    for (Size left = random_->below(std::ssize(scan) / 200 + 1); left > 0; --left) {
      Point<float> point = any_of(scan);
      const float behind = length(log_uniform(0.003, 0.04));
      for (int axis = 0; axis < 3; ++axis) point[axis] -= static_cast<float>(behind * to_sensor[axis]);
      scan.push_back(point);
    }
  }

  std::vector<Point<float>> cloud_;
  Box box_;
  double spacing_;
  DenseDegradation shares_;
  Random* random_;
};

}  // namespace detail

/// A scan of a dense cloud that stands around the z axis, with the truth to judge it by. `spacing` is as for `degrade`.
inline DenseScan scan_densely(std::vector<Point<float>> cloud, double spacing, Random& random,
                              const DenseDegradation& shares = {}) {
  return detail::DenseScanner(std::move(cloud), spacing, shares, random).scan();
}

}  // namespace mrc
