#pragma once

#include <array>

#include "mrc/autodiff/clouds.hpp"
#include "mrc/prior/settings.hpp"

namespace mrc {

/// A batch of clouds at each resolution, finest first.
template <Backend B>
struct Resolutions {
  std::array<Clouds<B>, most_resolutions> levels;
  Size count = 0;

  const Clouds<B>& operator[](Size level) const { return levels[level]; }
};

/// The clouds, then the first half and the first quarter of their farthest point samples. One run gives both.
template <Backend B>
Resolutions<B> resolutions(const Clouds<B>& clouds, Size count) {
  detail::require(count >= 1 && count <= most_resolutions, "resolutions: expected 1 to ", most_resolutions, ", got ",
                  count);
  Resolutions<B> result{{clouds}, count};
  if (count > 1) result.levels[1] = farthest_points(clouds, clouds.size() / 2);
  if (count > 2) result.levels[2] = leading_points(result[1], clouds.size() / 4);
  return result;
}

}  // namespace mrc
