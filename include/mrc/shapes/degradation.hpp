#pragma once

// Making scans of complete clouds, and new complete clouds of old ones.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "mrc/shapes/scanner.hpp"

namespace mrc {

/// How complete clouds are spoilt into scans.
struct Degradation {
  double all_round = 0.08;  ///< The share of scans taken from every side rather than from one viewpoint.
  double occluded = 0.65;   ///< The share of scans of which something in front hides a part.
  double sparse = 0.3;      ///< The share of scans with only a few hundred points.
  double noise = 0.004;     ///< The largest standard deviation, in diagonals of the cloud's box.
  double face_on = 0;       ///< The share of training scans taken along one of the shape's own level axes.

  bool operator==(const Degradation&) const = default;
};

template <class T>
struct VirtualScan {
  std::vector<Point<T>> points;
  std::vector<Index> seen;  ///< The cloud's points in the sensor's view, before any were dropped for sparsity.
  Viewpoint view;
};

namespace detail {

/// Takes out the share of the points that an ellipse, or the edge of something large, hides from the sensor.
template <class T>
void occlude(std::vector<Point<T>> cloud, Viewpoint view, double share, Random& random, std::vector<Index>& seen) {
  const double shape = random.uniform();
  const double squash = shape < 0.6 ? 1 : random.uniform(0.1, 1);
  face_sensor(cloud, view);
  rotate(cloud, Axis::x, random.uniform(0, 2 * std::numbers::pi));
  const Point<T> centre = cloud[seen[random.below(std::ssize(seen))]];
  std::vector<std::pair<double, Index>> ranked;
  ranked.reserve(seen.size());
  for (const Index i : seen) {
    const double across = cloud[i][1] - centre[1];
    const double along = squash * (cloud[i][2] - centre[2]);
    ranked.emplace_back(shape > 0.85 ? across : across * across + along * along, i);
  }
  std::ranges::sort(ranked);
  seen.clear();
  for (auto i = static_cast<std::size_t>(share * static_cast<double>(ranked.size())); i < ranked.size(); ++i)
    seen.push_back(ranked[i].second);
}

}  // namespace detail

/// A scan of a cloud from a random viewpoint, with occlusion, sparsity and noise drawn at random. Its points are in
/// random order. `spacing` is the side of the square of surface that each of the cloud's points stands for.
template <class T>
VirtualScan<T> degrade(const std::vector<Point<T>>& cloud, double spacing, const Degradation& degradation,
                       Random& random, bool face_on = false) {
  const Viewpoint view = face_on ? Viewpoint::along_an_axis(random) : Viewpoint::random(random);
  VirtualScan<T> scan{{}, std::vector<Index>(cloud.size()), view};
  std::iota(scan.seen.begin(), scan.seen.end(), 0);
  if (face_on) {
    // Wide discs and little depth, since a glimpse of the far side or of a rim would tell what such a scan cannot.
    scan.seen = visible_points(cloud, view, 3 * spacing, random.uniform(0.01, 0.3));
  } else if (random.uniform() >= degradation.all_round) {
    scan.seen = visible_points(cloud, view, spacing * random.uniform(0.6, 1.4));
  }
  if (random.uniform() < degradation.occluded)
    detail::occlude(cloud, view, random.uniform(0.1, 0.5), random, scan.seen);

  std::vector<Index> order = scan.seen;
  random.shuffle(order);
  if (random.uniform() < degradation.sparse) order.resize(std::min<Size>(std::ssize(order), 150 + random.below(450)));
  // The difference of two uniform numbers is near enough to a normal one, and much quicker.
  const double reach = std::sqrt(6) * degradation.noise * random.uniform(0.1, 1) * bounds(cloud).diagonal();
  for (const Index i : order) {
    Point<T>& point = scan.points.emplace_back(cloud[i]);
    for (T& coordinate : point) {
      const double ahead = random.uniform();
      coordinate += static_cast<T>(reach * (ahead - random.uniform()));
    }
  }
  return scan;
}

/// Stretches, bends, twists and perhaps mirrors (in y) a cloud at random, keeping its box's centre and diagonal.
inline void deform(std::vector<Point<float>>& cloud, double stretch, double bend, Random& random) {
  const auto up_to = [&](double limit) { return static_cast<float>(random.uniform(-limit, limit)); };
  const Box before = bounds(cloud);
  const Point<float> scale{1 + up_to(stretch), (1 + up_to(stretch)) * (random.below(2) == 0 ? 1.0F : -1.0F),
                           1 + up_to(stretch)};
  const Point<float> lean{up_to(bend), up_to(bend), 0};
  const Point<float> curve{up_to(bend), up_to(bend), up_to(bend)};
  const float twist = up_to(2 * bend);
  const Frame frame = Frame::around(before);
  for (Point<float>& point : cloud) {
    const auto [x, y, z] = frame.enter(Point<double>{point[0], point[1], point[2]});
    const float cosine = 1 / std::sqrt(1 + twist * z * twist * z);
    const float sine = twist * z * cosine;
    point = {scale[0] * (cosine * x - sine * y) + (lean[0] + curve[0] * z) * z,
             scale[1] * (sine * x + cosine * y) + (lean[1] + curve[1] * z) * z,
             scale[2] * z + curve[2] * (x * x + y * y)};
  }
  const Box after = bounds(cloud);
  const Point<double> from = after.centre(), to = before.centre();
  const double growth = before.diagonal() / after.diagonal();
  for (Point<float>& point : cloud) {
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = static_cast<float>((point[axis] - from[axis]) * growth + to[axis]);
  }
}

}  // namespace mrc
