#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "mrc/core/config.hpp"

namespace mrc {

/// The polygons of a mesh file, whose corners are rows of its cloud.
struct Faces {
  std::vector<Index> corners;
  std::vector<Index> ends;  ///< Where each face's corners end.

  Size size() const { return std::ssize(ends); }
  /// Makes a face of the corners that were added since the last.
  void close() { ends.push_back(static_cast<Index>(corners.size())); }

  std::span<const Index> operator[](Size face) const {
    return {corners.data() + (face == 0 ? 0 : ends[face - 1]), corners.data() + ends[face]};
  }

  /// Whether every corner is a row of a cloud of that many points.
  bool fit(Size points) const {
    return std::ranges::all_of(corners, [&](Index row) { return row >= 0 && row < points; });
  }

  bool operator==(const Faces&) const = default;
};

}  // namespace mrc
