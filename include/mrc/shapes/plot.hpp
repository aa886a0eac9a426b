#pragma once

#include <algorithm>
#include <vector>

#include "mrc/core/random.hpp"
#include "mrc/geometry/frame.hpp"

namespace mrc {

/// `count` points of 12 to 54 shapes standing in rows. `next_shape()` gives each, with its points in random order.
template <class NextShape>
std::vector<Point<float>> plot(Random& random, Size count, const NextShape& next_shape) {
  const Size rows = 1 + random.below(6);
  const Size columns = ceil_div(12, rows) + random.below(8);
  const double row_gap = random.uniform(0.5, 2.5);
  const double gap = random.uniform(0.4, 2);
  std::vector<Point<float>> cloud;
  for (Size i = 0; i < rows * columns; ++i) {
    std::vector<Point<float>> shape = next_shape();
    shape = Frame::around(bounds(shape)).enter(shape);
    const double ground = bounds(shape).min[2];
    const double size = random.uniform(0.8, 1.2);
    const Size row = i / columns;
    const Frame place{{-gap * static_cast<double>(i % columns), -row_gap * static_cast<double>(row), ground}, 1 / size};
    shape.resize(std::min<Size>(std::ssize(shape), ceil_div(count, rows * columns)));
    for (const Point<float>& point : place.enter(shape)) cloud.push_back(point);
  }
  cloud.resize(std::min<Size>(std::ssize(cloud), count));
  return cloud;
}

}  // namespace mrc
