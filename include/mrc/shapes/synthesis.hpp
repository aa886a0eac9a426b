#pragma once

// Shapes and scans in a user's coordinates, as `mrc synth` writes them.

#include "mrc/geometry/farthest_points.hpp"
#include "mrc/geometry/spacing.hpp"
#include "mrc/shapes/degradation.hpp"

namespace mrc {

/// `count` evenly spread points of the shape that `draw(points)` samples at random.
template <GeometryBackend B, class Draw>
std::vector<Point<double>> even_shape(B& backend, const Draw& draw, Size count, Axis up = Axis::z) {
  constexpr Size surplus = 3;
  const std::vector<Point<float>> dense = Frame{}.enter(draw(surplus * count));
  return Frame{{}, 1, up}.leave(select(dense, farthest_points(backend, ResidentCloud(backend, dense).view(), count)));
}

/// A virtual scan of a complete cloud, which has points in more than one place.
template <GeometryBackend B>
std::vector<Point<double>> scan_shape(B& backend, const std::vector<Point<double>>& shape,
                                      const Degradation& degradation, Random& random, Axis up = Axis::z) {
  const Frame frame = Frame::around(bounds(shape), up);
  const std::vector<Point<float>> local = frame.enter(shape);
  return frame.leave(degrade(local, spacing(backend, local), degradation, random).points);
}

}  // namespace mrc
