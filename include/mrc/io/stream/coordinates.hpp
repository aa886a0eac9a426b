#pragma once

#include <algorithm>
#include <cmath>
#include <variant>

#include "mrc/cloud/field_names.hpp"
#include "mrc/geometry/frame.hpp"
#include "mrc/io/stream/text.hpp"

// What the formats do alike to coordinates.
namespace mrc::detail {

inline constexpr const char* degrees_refusal =
    "x and y are degrees of longitude and latitude, which are no lengths; project the cloud, to UTM for example";

/// Says where each point lay in an image, which its row no longer does once points are dropped or added.
inline void add_pixel_fields(Cloud& cloud, Size width) {
  const auto add = [&]<class T>(T) {
    std::vector<T> rows(cloud.size()), columns(cloud.size());
    for (Size first = 0; first < cloud.size(); first += width) {
      std::fill_n(&rows[first], width, first / width);
      std::ranges::iota(std::span(columns).subspan(first, width), T{0});
    }
    FieldNames names(cloud);
    cloud.fields.push_back({names.claim("pixel_row"), std::move(rows)});
    cloud.fields.push_back({names.claim("pixel_column"), std::move(columns)});
  };
  if (std::max(width, cloud.size() / width) > 65536) return add(std::uint32_t{});
  add(std::uint16_t{});
}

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
  kept.reserve(cloud.size());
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

/// Whether rounding to float moves no point by more than this share of the cloud's extent.
inline bool is_float_harmless(const Cloud& cloud, double share = 1e-6) {
  Box box;
  double largest_move = 0;
  for (const Point<double>& point : cloud.points) {
    if (!mrc::is_finite(point)) continue;
    box.include(point);
    for (const double value : point) largest_move = std::max(largest_move, std::abs(value - static_cast<float>(value)));
  }
  return largest_move <= share * box.longest_side();
}

/// Whether the shortest decimal that stands for the nearest float is the value.
inline bool float_prints_as(double value) {
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<float>(value)).ptr;
  return parse_exactly<double>({digits.data(), end}) == value;
}

/// Whether floats hold every digit of the measured points, as they do four decimals near the origin. Added points have
/// no digits of their own, so they only have to stay in place.
inline bool floats_keep_digits(const Cloud& cloud) {
  const auto is_float = [](double value) { return static_cast<float>(value) == value; };
  if (std::ranges::all_of(cloud.points,
                          [&](const Point<double>& point) { return std::ranges::all_of(point, is_float); }))
    return true;
  const Field* generated = cloud.find_field("generated");
  const Box box = bounds(cloud.points);
  const double reach = std::max(-std::ranges::min(box.min), std::ranges::max(box.max));
  // The finest decimal step that floats tell apart out there. Most scans lie on it, and need no printing.
  const double steps_per_unit = std::pow(10.0, std::floor(std::log10(0x1p23 / reach)));
  const auto is_kept = [&](double value) {
    const double steps = value * steps_per_unit;
    return !std::isfinite(value) || is_float(value) || std::abs(steps - std::rint(steps)) < 1e-6 ||
           float_prints_as(value);
  };
  for (Size row = 0; row < cloud.size(); ++row) {
    if (!std::ranges::all_of(cloud.points[row], is_kept) && (generated == nullptr || (*generated)[row] == 0))
      return false;
  }
  return is_float_harmless(cloud, 1e-4);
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
