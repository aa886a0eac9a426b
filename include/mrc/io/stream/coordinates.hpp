#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>
#include <variant>

#include "mrc/cloud/cloud.hpp"
#include "mrc/geometry/frame.hpp"
#include "mrc/io/stream/file.hpp"

// What the formats do alike to coordinates.
namespace mrc::detail {

/// Removes the points that have a NaN or infinite coordinate, with their field values, and counts them.
inline void drop_non_finite(Cloud& cloud) {
  if (all_finite(cloud.points)) return;

  const Size stored = cloud.size();
  for (Index row = 0; row < stored; ++row) {
    if (!mrc::is_finite(cloud.points[row])) cloud.dropped_rows.push_back(row);
  }
  const auto compact = [&](auto& column) {
    Size kept = 0;
    for (Size row = 0; row < stored; ++row) {
      if (mrc::is_finite(cloud.points[row])) column[kept++] = column[row];
    }
    return kept;
  };
  for (Field& field : cloud.fields) std::visit(compact, field.values);
  cloud.resize(compact(cloud.points));
  cloud.dropped += stored - cloud.size();
}

/// Throws FileError if that leaves none.
inline void keep_finite_points(const std::filesystem::path& path, Cloud& cloud) {
  if (cloud.points.empty()) throw FileError(path, "the cloud has no points");
  drop_non_finite(cloud);
  if (cloud.points.empty())
    throw FileError(path, join("all ", cloud.dropped, " points have a NaN or infinite coordinate"));
}

/// Whether rounding to float moves no point by more than a millionth of the cloud's extent.
inline bool is_float_harmless(const Cloud& cloud) {
  double extent = 0;
  double largest_move = 0;
  for (const Point<double>& point : cloud.points) {
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(point[axis]) > std::numeric_limits<float>::max()) return false;
      extent = std::max(extent, std::abs(point[axis] - cloud.points[0][axis]));
      largest_move = std::max(largest_move, std::abs(point[axis] - static_cast<float>(point[axis])));
    }
  }
  return largest_move <= 1e-6 * extent;
}

/// Text often has more digits than the float that its header declares. They are noise near the origin, but in map
/// coordinates they are the shape itself.
inline void round_to_float_if_harmless(Cloud& cloud) {
  if (!is_float_harmless(cloud)) return;
  for (Point<double>& point : cloud.points) {
    for (double& coordinate : point) {
      const volatile auto rounded = static_cast<float>(coordinate);  // g++ 12 drops the rounding when it vectorises.
      coordinate = rounded;
    }
  }
}

}  // namespace mrc::detail
