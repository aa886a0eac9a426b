#pragma once

// What in a cloud is a measurement of a shape.

#include <ranges>

#include "mrc/cloud/point_kinds.hpp"
#include "mrc/geometry/strays.hpp"
#include "mrc/geometry/thinning.hpp"

namespace mrc {

/// The rows that are measurements, and if `with_added` those that a completion added too.
inline std::vector<Index> measured_rows(const Cloud& cloud, bool with_added = false) {
  std::vector<Index> rows;
  for (const auto [row, kind] : std::views::enumerate(point_kinds(cloud))) {
    if (kind == PointKind::measured || (with_added && kind == PointKind::added))
      rows.push_back(static_cast<Index>(row));
  }
  return rows;
}

/// The points in those rows. Throws mrc::Error if there are none.
inline std::vector<Point<double>> measured_points(const Cloud& cloud, bool with_added = false) {
  const std::vector<Index> rows = measured_rows(cloud, with_added);
  if (rows.empty()) throw Error("none of its points is a measurement");
  return select(cloud.points, rows);
}

/// Whether all but a few strays lie on one straight line.
inline bool is_line(const std::vector<Point<double>>& cloud) {
  constexpr Size sampled = 1024, points_per_stray = 20;
  constexpr double thickness = 0.002;  // Of its length. A bare stem is several times as thick.
  if (cloud.empty()) return false;
  std::vector<Point<double>> some = at_most<double>(sampled, cloud);
  const Box core = core_box(some);
  const int longest = std::ranges::max({0, 1, 2}, {}, [&](int axis) { return core.max[axis] - core.min[axis]; });
  std::ranges::sort(some, {}, [&](const Point<double>& point) { return point[longest]; });
  const Point<double> from = some[some.size() / 4], to = some[3 * some.size() / 4];
  if (from[longest] == to[longest]) return false;
  const auto is_off = [&](Point<double> point) {
    const double share = (point[longest] - from[longest]) / (to[longest] - from[longest]);
    for (int axis = 0; axis < 3; ++axis) point[axis] -= std::lerp(from[axis], to[axis], share);
    return std::hypot(point[0], point[1], point[2]) > thickness * core.diagonal();
  };
  return std::ranges::count_if(some, is_off) * points_per_stray <= std::ssize(some);
}

}  // namespace mrc
