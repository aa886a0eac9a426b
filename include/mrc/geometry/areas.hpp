#pragma once

// The area of a surface that is known only by its points. Each point gets a tile: the part of its tangent plane that is
// nearer to it than to its neighbours, and within their span. Tiles fit together however the points are spread.

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "mrc/geometry/coverage_grid.hpp"
#include "mrc/geometry/principal_axes.hpp"
#include "mrc/geometry/thinning.hpp"

namespace mrc::detail {

struct Areas {
  double surface = 0;
  double projected = 0;  ///< Seen along z.
};

/// One point's tile. It is reused from point to point, to keep its memory.
class Tile {
 public:
  static constexpr Size neighbours = 12;  ///< With the point itself.

  /// `offsets` lead from the point to itself and its neighbours.
  void fit(const std::vector<Point<float>>& offsets) {
    // The first axis runs along a leaf's edge or a stalk.
    const PrincipalAxes<float, 4> axes(points(offsets).data, std::ssize(offsets));
    along_ = axes.widest();
    across_ = axes.widest_across(along_);
    neighbours_.clear();
    float left = 0, right = 0, bottom = 0, top = 0;
    for (const auto& [x, y, z] : offsets) {
      const float u = along_.dot({x, y, z}), v = across_.dot({x, y, z});
      neighbours_.push_back({u, v});
      left = std::min(left, u);
      right = std::max(right, u);
      bottom = std::min(bottom, v);
      top = std::max(top, v);
    }
    // Random points stop short of a blade's edges, on average by the gap between two of them.
    const float margin = (top - bottom) / static_cast<float>(neighbours - 1);
    corners_ = {{left, bottom - margin}, {right, bottom - margin}, {right, top + margin}, {left, top + margin}};
    for (const auto& neighbour : neighbours_) yield_to(neighbour);
  }

  double area() const {
    double twice = 0;
    for (std::size_t i = 0, last = corners_.size() - 1; i < corners_.size(); last = i++)
      twice += corners_[last][0] * corners_[i][1] - corners_[last][1] * corners_[i][0];
    return twice / 2;
  }

  const Polygon& from_above(const Point<float>& point) {
    spare_.clear();
    for (const auto& [u, v] : corners_)
      spare_.push_back({point[0] + u * along_.x + v * across_.x, point[1] + u * along_.y + v * across_.y});
    return spare_;
  }

 private:
  /// Cuts off what is nearer to the neighbour.
  void yield_to(const std::array<float, 2>& neighbour) {
    const auto beyond = [&](const std::array<float, 2>& corner) {
      return (corner[0] - neighbour[0] / 2) * neighbour[0] + (corner[1] - neighbour[1] / 2) * neighbour[1];
    };
    if (std::ranges::none_of(corners_, [&](const auto& corner) { return beyond(corner) > 0; })) return;
    spare_.clear();
    auto from = corners_.back();
    for (const auto& to : corners_) {
      const float before = beyond(from), after = beyond(to);
      if ((before > 0) != (after > 0)) {
        const float share = before / (before - after);
        spare_.push_back({from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])});
      }
      if (after <= 0) spare_.push_back(to);
      from = to;
    }
    std::swap(corners_, spare_);
  }

  Vector3<float> along_, across_;
  Polygon neighbours_, corners_, spare_;
};

template <GeometryBackend B>
Areas tiled_areas(B& backend, const std::vector<Point<float>>& cloud) {
  const Size k = std::min(Tile::neighbours, std::ssize(cloud)), close = std::min<Size>(5, k);
  const auto [squares, indices] = host_knn(backend, cloud, cloud, k);
  Tile tile;
  CoverageGrid covered;
  double surface = 0;
  std::vector<Point<float>> offsets;
  for (Size i = 0; i < std::ssize(cloud); ++i) {
    // A neighbour that is far away for the spacing hereabouts is on another leaf.
    float farthest = 0;
    for (Size j = i * k; j < i * k + close; ++j) farthest += 2.4F * squares[indices[j] * k + close - 1];
    offsets.clear();
    for (Size j = i * k; j < (i + 1) * k && squares[j] <= farthest; ++j) {
      const Point<float>& other = cloud[indices[j]];
      offsets.push_back({other[0] - cloud[i][0], other[1] - cloud[i][1], other[2] - cloud[i][2]});
    }
    tile.fit(offsets);
    const double area = tile.area();
    if (area <= 0) continue;
    surface += area;
    covered.add(tile.from_above(cloud[i]));
  }
  return {surface, covered.area()};
}

/// Of a cloud within (-1, 1).
template <GeometryBackend B>
Areas areas(B& backend, std::span<const Point<float>> whole) {
  constexpr double most_tiles = 8192, enough_tiles = 2500;
  const std::vector<Point<float>> distinct = cube_means(covering_sample(whole), 0);
  if (distinct.size() < 3) return {};
  const double thinning = std::max(0.5, std::sqrt(static_cast<double>(distinct.size()) / most_tiles));
  const double side = thinning * spacing(backend, distinct);
  std::vector<Point<float>> cloud = cube_means(distinct, side);
  Areas fine = tiled_areas(backend, cloud);
  // Where noise is wider than the spacing, tiles lie in layers, and their area falls as the points are thinned.
  while (cloud.size() > enough_tiles) {
    cloud = cube_means(distinct, 2 * std::sqrt(fine.surface / static_cast<double>(cloud.size())));
    const Areas coarse = tiled_areas(backend, cloud);
    if (coarse.surface >= 0.9 * fine.surface) break;
    fine = coarse;
  }
  return fine;
}

}  // namespace mrc::detail
