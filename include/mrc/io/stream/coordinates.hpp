#pragma once

#include <algorithm>
#include <cmath>
#include <variant>

#include "mrc/cloud/cloud.hpp"
#include "mrc/geometry/frame.hpp"

// What the formats do alike to coordinates.
namespace mrc::detail {

/// Leaves out the faces that have a dropped corner.
inline Faces renumber_faces(const Faces& faces, const std::vector<Index>& dropped_rows) {
  Faces kept;
  for (Size face = 0; face < faces.size(); ++face) {
    if (std::ranges::any_of(faces[face], [&](Index row) { return std::ranges::binary_search(dropped_rows, row); }))
      continue;
    for (const Index row : faces[face])
      kept.corners.push_back(row - (std::ranges::lower_bound(dropped_rows, row) - dropped_rows.begin()));
    kept.close();
  }
  return kept;
}

/// Removes the points that have a NaN or infinite coordinate, with their field values and faces, and counts them.
inline void drop_non_finite(Cloud& cloud) {
  if (all_finite(cloud.points)) return;

  std::vector<Index> kept;
  for (Index row = 0; row < cloud.size(); ++row)
    (mrc::is_finite(cloud.points[row]) ? kept : cloud.dropped_rows).push_back(row);
  const auto compact = [&](auto& column) {
    for (std::size_t row = 0; row < kept.size(); ++row) column[row] = column[kept[row]];
    column.resize(kept.size());
  };
  for (Field& field : cloud.fields) std::visit(compact, field.values);
  compact(cloud.points);
  cloud.dropped = std::ssize(cloud.dropped_rows);
  cloud.faces = renumber_faces(cloud.faces, cloud.dropped_rows);
}

/// Whether rounding to float moves no point by more than a millionth of the cloud's extent.
inline bool is_float_harmless(const Cloud& cloud) {
  Box box;
  double largest_move = 0;
  for (const Point<double>& point : cloud.points) {
    if (!mrc::is_finite(point)) continue;
    box.include(point);
    for (const double value : point) largest_move = std::max(largest_move, std::abs(value - static_cast<float>(value)));
  }
  return largest_move <= 1e-6 * box.longest_side();
}

/// Text often has more digits than the float that its header declares. They are noise near the origin, but in map
/// coordinates they are the shape itself.
inline void round_to_float_if_harmless(Cloud& cloud) {
  if (!is_float_harmless(cloud)) return;
  for (Point<double>& point : cloud.points) {
    for (double& coordinate : point) coordinate = static_cast<float>(coordinate);
  }
}

}  // namespace mrc::detail
