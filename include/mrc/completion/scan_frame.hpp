#pragma once

#include <algorithm>
#include <vector>

#include "mrc/models/prior.hpp"

namespace mrc {

/// The finite points of one cloud in host memory, in order.
template <class T>
std::vector<Point<double>> finite_points(const Points<T>& scan) {
  detail::check_view("scan", scan);
  detail::require(scan.clouds == 1, "expected one scan, got ", scan.clouds);
  std::vector<Point<double>> cloud;
  cloud.reserve(scan.size);
  for (Size i = 0; i < scan.length(0); ++i) {
    const Point<double> point{scan(0, i, 0), scan(0, i, 1), scan(0, i, 2)};
    if (is_finite(point)) cloud.push_back(point);
  }
  return cloud;
}

/// The frame in which a prior's networks see a scan. Throws mrc::Error if they cannot take it.
inline Frame scan_frame(const Prior& prior, const std::vector<Point<double>>& scan, Axis up) {
  check_cloud(scan);
  const Box box = bounds(scan);
  const Frame frame = prior.placement().frame(prior.data.frame, box, up);
  constexpr double farthest = 2, smallest = 0.02;  // The training clouds span (-1, 1).
  const Box local = bounds(frame.enter(std::vector{box.min, box.max}));
  if (std::ranges::min(local.min) < -farthest || std::ranges::max(local.max) > farthest ||
      local.longest_side() < smallest) {
    const auto [x, y, z] = prior.data.frame.centre;
    throw Error(detail::join("it does not fit the frame that this prior was trained in: shapes up to ",
                             2 * prior.data.frame.radius, " long, around (", x, ", ", y, ", ", z, ")"));
  }
  return frame;
}

}  // namespace mrc
