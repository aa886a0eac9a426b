#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "mrc/cloud/cloud.hpp"
#include "mrc/geometry/frame.hpp"
#include "mrc/io/stream/file.hpp"

namespace mrc::detail {

/// LAS stores a coordinate as a 32-bit count of steps from an offset.
struct LasGrid {
  Point<double> scale, offset;
  Box box;                         ///< Of the cloud.
  Point<double> to_file{1, 1, 1};  ///< From the cloud's unit to that of each axis.

  double steps(double coordinate, int axis) const {
    return std::rint((coordinate * to_file[axis] - offset[axis]) / scale[axis]);
  }
  /// In the file's unit.
  double rounded(double coordinate, int axis) const { return steps(coordinate, axis) * scale[axis] + offset[axis]; }

  bool holds(int axis) const {
    using Limits = std::numeric_limits<std::int32_t>;
    const auto fits = [](double count) { return count >= Limits::min() && count <= Limits::max(); };
    return fits(steps(box.min[axis], axis)) && fits(steps(box.max[axis], axis));
  }
};

/// The grid that the cloud came with, or else the finest decimal one that leaves it room to double in size.
inline LasGrid choose_las_grid(const Cloud& cloud) {
  if (!all_finite(cloud.points)) throw Unwritable("LAS cannot hold a NaN or infinite coordinate");
  LasGrid grid{{}, {}, bounds(cloud.points)};
  const Point<double> centre = grid.box.centre();
  if (cloud.las) {
    grid.scale = cloud.las->scale;
    grid.offset = cloud.las->offset;
    grid.to_file[2] = 1 / cloud.las->height_unit;
  } else {
    double reach = 1;
    for (int axis = 0; axis < 3; ++axis) {
      grid.offset[axis] = std::round(centre[axis]);
      reach = std::max({reach, grid.box.max[axis] - grid.offset[axis], grid.offset[axis] - grid.box.min[axis]});
    }
    constexpr double finest = 1e-7;  // lidR refuses a finer one.
    grid.scale.fill(std::max(std::pow(10.0, std::ceil(std::log10(reach)) - 9), finest));
  }
  for (int axis = 0; axis < 3; ++axis) {
    // Moving by whole steps keeps the measured points on the grid.
    if (!grid.holds(axis)) grid.offset[axis] = grid.rounded(centre[axis], axis);
    if (!grid.holds(axis))
      throw Unwritable(join("the cloud is too long in ", "xyz"[axis], " for its LAS scale of ", grid.scale[axis]));
  }
  return grid;
}

}  // namespace mrc::detail
