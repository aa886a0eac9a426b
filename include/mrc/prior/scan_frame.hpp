#pragma once

#include <algorithm>
#include <vector>

#include "mrc/prior/prior.hpp"

namespace mrc {

/// The frame in which a prior's networks see a scan with this box. Throws UnusableCloud if they cannot take it.
inline Frame scan_frame(const Prior& prior, const Box& box, Axis up) {
  const Frame frame = prior.placement().frame(prior.data.frame, box, up);
  constexpr double farthest = 2, smallest = 0.02;  // The training clouds span (-1, 1).
  const Box local = bounds(frame.enter(std::vector{box.min, box.max}));
  if (std::ranges::min(local.min) < -farthest || std::ranges::max(local.max) > farthest ||
      local.longest_side() < smallest) {
    const auto [x, y, z] = prior.data.frame.centre;
    throw UnusableCloud(detail::join("it does not fit the frame that this prior was trained in: shapes up to ",
                                     2 * prior.data.frame.radius, " long, around (", x, ", ", y, ", ", z, ")"));
  }
  return frame;
}

}  // namespace mrc
