#pragma once

#include <vector>

#include "mrc/core/points.hpp"
#include "mrc/core/random.hpp"

namespace mrc {

/// `count` points spread at random over a closed box of random proportions, centred on the origin.
inline std::vector<Point<double>> carton(Random& random, Size count) {
  const Point<double> sides{random.uniform(0.2, 1), random.uniform(0.2, 1), random.uniform(0.2, 1)};
  const Point<double> areas{sides[1] * sides[2], sides[0] * sides[2], sides[0] * sides[1]};
  std::vector<Point<double>> cloud(count);
  for (Point<double>& point : cloud) {
    for (int axis = 0; axis < 3; ++axis) point[axis] = random.uniform(-0.5, 0.5) * sides[axis];
    const double pick = random.uniform(0, areas[0] + areas[1] + areas[2]);
    const int normal = pick < areas[0] ? 0 : pick < areas[0] + areas[1] ? 1 : 2;
    point[normal] = (point[normal] < 0 ? -0.5 : 0.5) * sides[normal];
  }
  return cloud;
}

}  // namespace mrc
