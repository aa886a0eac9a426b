#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "mrc/io/stream/coordinates.hpp"

// An array of three dimensions is a stack of clouds or the rows of a depth camera's image. It counts as an image only
// on evidence that no stack gives.
namespace mrc::detail {

inline bool is_blank_pixel(const Point<double>& point) { return !mrc::is_finite(point) || point == Point<double>{}; }

/// Whether it is blank down both sides and along a row. Padding lies at one end of a cloud, and fills none.
inline bool has_blank_margins(const std::vector<Cloud>& rows) {
  const auto has_blank_ends = [](const Cloud& row) {
    return is_blank_pixel(row.points.front()) && is_blank_pixel(row.points.back());
  };
  const auto is_blank_row = [](const Cloud& row) { return std::ranges::all_of(row.points, is_blank_pixel); };
  return std::ranges::all_of(rows, has_blank_ends) && std::ranges::any_of(rows, is_blank_row);
}

/// Whether nearly all pixels lie on the rays of a camera at the origin that looks along `depth`: the slope of `across`
/// changes along a row, always in one direction, that of the third axis down a column, and neither the other way.
inline bool follows_camera_rays(const std::vector<Cloud>& rows, int across, int depth) {
  constexpr Size enough_pixels = 64, sampled_rows = 64;
  const int down = 3 - across - depth;
  Size pixels = 0, rightward = 0, leftward = 0;
  for (Size row = 1; row < std::ssize(rows); row += ceil_div(std::ssize(rows), sampled_rows)) {
    for (Size column = 1; column < rows[row].size(); ++column) {
      const Point<double>&pixel = rows[row].points[column], &left = rows[row].points[column - 1],
            &above = rows[row - 1].points[column];
      if (is_blank_pixel(pixel) || is_blank_pixel(left) || is_blank_pixel(above)) continue;
      const auto change = [&](const Point<double>& from, int axis) {
        return pixel[axis] / pixel[depth] - from[axis] / from[depth];
      };
      const double sideways = change(left, across), downwards = change(above, down);
      const double least = std::min(std::abs(sideways), std::abs(downwards)),
                   most = std::max(std::abs(sideways), std::abs(downwards));
      const double skew = std::max(std::abs(change(above, across)), std::abs(change(left, down)));
      ++pixels;
      if (4 * skew < least && most < 2 * least) ++(sideways > 0 ? rightward : leftward);
    }
  }
  return pixels >= enough_pixels && 10 * std::max(rightward, leftward) > 9 * pixels;
}

/// Cameras look along z, and robots along x.
inline bool is_depth_image(const std::vector<Cloud>& rows) {
  return has_blank_margins(rows) || follows_camera_rays(rows, 0, 2) || follows_camera_rays(rows, 1, 0);
}

inline Cloud join_image_rows(const std::vector<Cloud>& rows) {
  Cloud image = rows.front();
  for (const Cloud& row : std::span(rows).subspan(1)) {
    image.points.append_range(row.points);
    for (std::size_t field = 0; field < image.fields.size(); ++field) {
      const auto append = [&]<class Values>(Values& values) {
        values.append_range(std::get<Values>(row.fields[field].values));
      };
      std::visit(append, image.fields[field].values);
    }
  }
  add_pixel_fields(image, rows.front().size());
  return image;
}

}  // namespace mrc::detail
