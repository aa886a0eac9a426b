#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "mrc/geometry/frame.hpp"

namespace mrc::detail {

/// The points that were left out of a scan's plants, as what those may stand on: ground, pots, a bench.
class Support {
 public:
  Support(const std::vector<Point<double>>& cloud, const std::vector<Index>& rows, Axis up)
      : frame_{cloud.front(), 1, up} {
    for (const Index row : rows) points_.push_back(frame_.enter(cloud[row]));
    std::ranges::sort(points_);
  }

  /// The height of its top in the square around a plant's box, but no higher than the plant's foot.
  double top_under(const Box& plant, double foot) const {
    constexpr Size fewest = 16;  // Fewer are specks, and hold nothing up.
    const Point<float> centre = frame_.enter(plant.centre());
    const double reach = plant.longest_side() / 2, origin = height(frame_.centre, frame_.up);
    std::vector<double> heights;
    auto point = std::ranges::lower_bound(points_, centre[0] - reach, {}, [](const Point<float>& p) { return p[0]; });
    for (; point != points_.end() && (*point)[0] <= centre[0] + reach; ++point) {
      const double level = origin + (*point)[2];
      if (std::abs((*point)[1] - centre[1]) <= reach && level <= foot) heights.push_back(level);
    }
    if (std::ssize(heights) < fewest) return no_floor;
    std::ranges::nth_element(heights, heights.begin() + fewest - 1, std::greater{});
    return heights[fewest - 1];
  }

 private:
  Frame frame_;
  std::vector<Point<float>> points_;  ///< In order of x.
};

}  // namespace mrc::detail
