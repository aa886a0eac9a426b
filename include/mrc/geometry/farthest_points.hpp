#pragma once

#include <vector>

#include "mrc/core/backend.hpp"

namespace mrc {

/// Exact farthest point sampling: clouds x count indices, beginning with `start`. No index repeats, even among
/// coincident points; equal distances go to the lower index, and non-finite points come last. A cloud whose length is
/// below `count` is padded with `no_index`. Throws std::invalid_argument if `count` or `start` exceeds `points.size`.
template <class T, GeometryBackend<T> B>
std::vector<Index> farthest_points(B& backend, const Points<T>& points, Size count, Index start = 0) {
  detail::check_view("farthest_points", points);
  detail::require(count >= 0 && count <= points.size, "farthest_points: cannot take ", count, " of ", points.size,
                  " points");
  if (count == 0) return {};
  detail::require(start >= 0 && start < points.size, "farthest_points: cannot start at ", start, " of ", points.size,
                  " points");
  const Buffer<Index> samples(backend, points.clouds * count);
  backend.farthest_points(points, count, start, samples.data());
  return to_host(backend, samples);
}

}  // namespace mrc
