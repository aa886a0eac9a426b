#pragma once

// Shapes and scans in a user's coordinates, as `mrc synth` writes them.

#include "mrc/cloud/cloud.hpp"
#include "mrc/geometry/farthest_points.hpp"
#include "mrc/geometry/spacing.hpp"
#include "mrc/shapes/degradation.hpp"
#include "mrc/shapes/surface.hpp"

namespace mrc {

/// `count` evenly spread points of the shape that `draw(points)` samples at random. If that is a `LabelledShape`
/// with organs, the cloud has them as its field `organ`.
template <GeometryBackend B, class Draw>
Cloud even_shape(B& backend, const Draw& draw, Size count, Axis up = Axis::z) {
  constexpr Size surplus = 3;
  const LabelledShape drawn{draw(surplus * count)};
  const std::vector<Point<float>> dense = Frame{}.enter(drawn.points);
  const std::vector<Index> kept = farthest_points(backend, ResidentCloud(backend, dense).view(), count);
  Cloud shape{Frame{{}, 1, up}.leave(select(dense, kept))};
  if (!drawn.organs.empty()) shape.set_field("organ", select(drawn.organs, kept));
  return shape;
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
