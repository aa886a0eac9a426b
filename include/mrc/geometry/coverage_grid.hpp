#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

#include "mrc/core/config.hpp"

namespace mrc::detail {

/// A convex polygon's corners, in order.
using Polygon = std::vector<std::array<float, 2>>;

/// What polygons within (-1, 1) cover together, on a grid.
class CoverageGrid {
 public:
  void add(const Polygon& polygon) {
    // Each row that the polygon reaches is crossed by one rising side and one falling side.
    int first = lines, last = 0;
    auto from = polygon.back();
    for (const auto& to : polygon) {
      const auto [begin, end] = std::minmax({line_after(from[1]), line_after(to[1])});
      auto& crossings = from[1] < to[1] ? rising_ : falling_;
      const float slope = (to[0] - from[0]) / (to[1] - from[1]);
      for (int row = begin; row < end; ++row)
        crossings[row] = line_after(from[0] + slope * ((static_cast<float>(row) + 0.5F) * step - 1 - from[1]));
      first = std::min(first, begin);
      last = std::max(last, end);
      from = to;
    }
    for (Size row = first; row < last; ++row) {
      const auto [left, right] = std::minmax(rising_[row], falling_[row]);
      std::fill_n(covered_.begin() + row * lines + left, right - left, 1);
    }
  }

  double area() const { return std::accumulate(covered_.begin(), covered_.end(), 0) * double{step} * step; }

 private:
  static constexpr int lines = 512;
  static constexpr float step = 2.0F / lines;

  static int line_after(float place) {
    return static_cast<int>((std::clamp(place, -1.0F, 1.0F) + 1 + step / 2) / step);
  }

  std::vector<std::uint8_t> covered_ = std::vector<std::uint8_t>(std::size_t{lines} * lines);
  std::array<int, lines> rising_{}, falling_{};
};

}  // namespace mrc::detail
