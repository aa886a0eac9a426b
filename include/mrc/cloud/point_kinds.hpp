#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "mrc/cloud/cloud.hpp"
#include "mrc/cloud/field_names.hpp"
#include "mrc/geometry/frame.hpp"

namespace mrc {

/// Whether a point is a measurement, and if not, why.
enum class PointKind : std::uint8_t {
  measured,
  no_return,  ///< One of several at exactly the origin.
  no_data,    ///< A coordinate is a sentinel, far from the other points.
  withheld,   ///< By its LAS flag.
  noise,      ///< Of LAS class 7 or 18.
  added,      ///< By an earlier completion.
};

/// Whether programs write this value where they have none: -9999 and its like, or the end of a type's range.
inline bool is_sentinel(double value) {
  constexpr std::array<float, 13> usual{999,       999.9F, 999.99F, 999.999F, 9999,   9999.9F, 9999.99F,
                                        9999.999F, 99'999, 999'999, 32'767,   32'768, 65'535};
  const double size = std::abs(value);
  if (size < usual.front()) return false;
  if (size > 1e6) return size >= 1e30 || size == 0x1p31 - 1 || size == 0x1p31 || size == 0x1p32 - 1;
  return std::ranges::any_of(usual, [&](float sentinel) { return std::abs(size - sentinel) < 1e-7 * size; });
}

namespace detail {

/// Null unless the cloud has both of the fields that a completion adds. CloudCompare saves them with a prefix.
inline const Field* find_generated(const Cloud& cloud) {
  for (const std::string prefix : {"", "scalar_"}) {
    const Field* generated = cloud.find_field(prefix + "generated");
    if (generated == nullptr || cloud.find_field(prefix + "confidence") == nullptr) continue;
    const auto is_flag = [](const auto& values) {
      return std::ranges::all_of(values, [](auto value) { return value == 0 || value == 1; });
    };
    if (generated->words.empty() && std::visit(is_flag, generated->values)) return generated;
  }
  return nullptr;
}

/// A LAS grid need not pass through the origin, so there the nearest of its points counts.
inline void mark_no_returns(const Cloud& cloud, std::vector<PointKind>& kinds) {
  const Point<double> step = cloud.las ? cloud.las->scale : Point<double>{};
  const auto is_origin = [&](const Point<double>& point) {
    return 2 * std::abs(point[0]) <= step[0] && 2 * std::abs(point[1]) <= step[1] && 2 * std::abs(point[2]) <= step[2];
  };
  if (std::ranges::count_if(cloud.points, is_origin) < 2) return;
  for (Size row = 0; row < cloud.size(); ++row) {
    if (is_origin(cloud.points[row])) kinds[row] = PointKind::no_return;
  }
}

/// A real coordinate can equal a sentinel, but then it lies among the others.
inline void mark_sentinels(const Cloud& cloud, std::vector<PointKind>& kinds) {
  Box others;
  std::vector<Size> suspects;
  for (Size row = 0; row < cloud.size(); ++row) {
    if (std::ranges::any_of(cloud.points[row], is_sentinel)) {
      suspects.push_back(row);
    } else if (kinds[row] == PointKind::measured) {
      others.include(cloud.points[row]);
    }
  }
  const double size = others.longest_side();
  if (!(size > 0)) return;
  for (const Size row : suspects) {
    for (int axis = 0; axis < 3; ++axis) {
      const double value = cloud.points[row][axis];
      if (is_sentinel(value) && (value < others.min[axis] - size || value > others.max[axis] + size))
        kinds[row] = PointKind::no_data;
    }
  }
}

}  // namespace detail

/// Whether the cloud's `generated` and `confidence` are those of an earlier completion, and not the scanner's.
inline bool has_added_points(const Cloud& cloud) { return detail::find_generated(cloud) != nullptr; }

/// The kind of each point.
inline std::vector<PointKind> point_kinds(const Cloud& cloud) {
  std::vector<PointKind> kinds(cloud.size());
  const auto mark = [&](const Field* field, double value, PointKind kind) {
    for (Size row = 0; field != nullptr && row < cloud.size(); ++row) {
      if ((*field)[row] == value) kinds[row] = kind;
    }
  };
  detail::mark_no_returns(cloud, kinds);
  const Field* withheld = detail::find_loosely(cloud, "withheld");
  // Only the fields around it show that a classification from another format is that of LAS.
  if (cloud.las || withheld != nullptr || detail::find_loosely(cloud, "return_number") != nullptr) {
    for (const double noise : {7, 18}) mark(detail::find_loosely(cloud, "classification"), noise, PointKind::noise);
  }
  mark(withheld, 1, PointKind::withheld);
  detail::mark_sentinels(cloud, kinds);
  mark(detail::find_generated(cloud), 1, PointKind::added);
  return kinds;
}

}  // namespace mrc
