#pragma once

// The area of a surface that is known only by its points. Each point gets a tile: the part of its tangent plane that is
// nearer to it than to its neighbours, and within their span. Tiles fit together however the points are spread.

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "mrc/geometry/local_cloud.hpp"
#include "mrc/geometry/normals.hpp"
#include "mrc/geometry/spacing.hpp"

namespace mrc::detail {

struct Areas {
  double surface = 0;
  double projected = 0;  ///< Seen along z.
};

/// A convex polygon's corners, in order.
using Polygon = std::vector<std::array<float, 2>>;

/// What polygons within (-1, 1) cover together, on a grid.
class Shadow {
 public:
  void add(const Polygon& polygon) {
    const auto [lowest, highest] = std::ranges::minmax(polygon, {}, [](const auto& corner) { return corner[1]; });
    for (int row = line_after(lowest[1]), end = line_after(highest[1]); row < end; ++row) {
      const float y = (static_cast<float>(row) + 0.5F) * step - 1;
      float left = 1, right = -1;
      auto from = polygon.back();
      for (const auto& to : polygon) {
        if ((from[1] < y) != (to[1] < y)) {
          const float x = from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1]);
          left = std::min(left, x);
          right = std::max(right, x);
        }
        from = to;
      }
      for (int column = line_after(left), last = line_after(right); column < last; ++column) rows_[row][column] = true;
    }
  }

  double area() const {
    double covered = 0;
    for (const auto& row : rows_) covered += static_cast<double>(row.count());
    return covered * step * step;
  }

 private:
  static constexpr int lines = 512;
  static constexpr float step = 2.0F / lines;

  static int line_after(float place) { return static_cast<int>((std::clamp(place, -1.0F, 1.0F) + 1) / step + 0.5F); }

  std::array<std::bitset<lines>, lines> rows_{};
};

/// One point's tile. It is reused from point to point, to keep its memory.
class Tile {
 public:
  static constexpr Size neighbours = 12;  ///< With the point itself.

  /// `offsets` lead from the point to itself and its neighbours.
  void fit(const std::vector<Point<float>>& offsets) {
    Point<float> normal{};
    PatchNormal<float>{points(offsets).data, normal.data(), std::ssize(offsets)}(0);
    // The axes are those of the neighbours' spread, so that the first runs along a leaf's edge or a stalk.
    along_ = cross(normal, std::abs(normal[0]) < 0.7F ? Point<float>{1, 0, 0} : Point<float>{0, 1, 0});
    const float length = std::max(std::sqrt(dot(along_, along_)), 0.5F);
    for (float& value : along_) value /= length;
    across_ = cross(normal, along_);
    flatten(offsets);
    const float angle = widest_direction(), cosine = std::cos(angle), sine = std::sin(angle);
    for (int axis = 0; axis < 3; ++axis) along_[axis] = cosine * along_[axis] + sine * across_[axis];
    across_ = cross(normal, along_);
    flatten(offsets);

    float left = 0, right = 0, bottom = 0, top = 0;
    for (const auto& [u, v] : neighbours_) {
      left = std::min(left, u), right = std::max(right, u);
      bottom = std::min(bottom, v), top = std::max(top, v);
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
      spare_.push_back({point[0] + u * along_[0] + v * across_[0], point[1] + u * along_[1] + v * across_[1]});
    return spare_;
  }

 private:
  static float dot(const Point<float>& a, const Point<float>& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
  static Point<float> cross(const Point<float>& a, const Point<float>& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
  }

  void flatten(const std::vector<Point<float>>& offsets) {
    neighbours_.clear();
    for (const Point<float>& offset : offsets) neighbours_.push_back({dot(offset, along_), dot(offset, across_)});
  }

  float widest_direction() const {
    float sum_u = 0, sum_v = 0, uv = 0, uu_less_vv = 0;
    for (const auto& [u, v] : neighbours_) sum_u += u, sum_v += v, uv += u * v, uu_less_vv += u * u - v * v;
    const auto count = static_cast<float>(neighbours_.size());
    return std::atan2(2 * (count * uv - sum_u * sum_v), count * uu_less_vv - sum_u * sum_u + sum_v * sum_v) / 2;
  }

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

  Point<float> along_{}, across_{};
  Polygon neighbours_, corners_, spare_;
};

/// The mean of the points in each occupied cube of a grid. They are within (-1, 1).
inline std::vector<Point<float>> cube_means(const std::vector<Point<float>>& cloud, double side) {
  std::vector<std::pair<std::uint64_t, Index>> cubes(cloud.size());
  for (Index i = 0; i < std::ssize(cloud); ++i) {
    cubes[i].second = i;
    for (const float value : cloud[i])
      cubes[i].first = cubes[i].first << 20 | static_cast<std::uint64_t>((value + 1.1) / side);
  }
  std::sort(cubes.begin(), cubes.end());
  std::vector<Point<float>> means;
  float count = 0;
  for (std::size_t i = 0; i < cubes.size(); ++i) {
    if (i == 0 || cubes[i].first != cubes[i - 1].first) means.emplace_back(), count = 0;
    ++count;
    for (int axis = 0; axis < 3; ++axis)
      means.back()[axis] += (cloud[cubes[i].second][axis] - means.back()[axis]) / count;
  }
  return means;
}

template <GeometryBackend B>
Areas tiled_areas(B& backend, const std::vector<Point<float>>& cloud) {
  const Size k = std::min(Tile::neighbours, std::ssize(cloud)), close = std::min<Size>(5, k);
  const ResidentCloud resident(backend, cloud);
  const auto [squares, indices] = knn(backend, resident.view(), resident.view(), k);
  Tile tile;
  Shadow shadow;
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
    surface += tile.area();
    shadow.add(tile.from_above(cloud[i]));
  }
  return {surface, shadow.area()};
}

/// Of a cloud within (-1, 1).
template <GeometryBackend B>
Areas areas(B& backend, std::span<const Point<float>> whole) {
  constexpr double finest = 1e-3, most_tiles = 8192, enough_tiles = 2500;
  const std::vector<Point<float>> distinct = cube_means(at_most(1 << 17, whole), finest);
  if (distinct.size() < 3) return {};
  const double thinning = std::max(0.5, std::sqrt(static_cast<double>(distinct.size()) / most_tiles));
  const double side = thinning * spacing(backend, ResidentCloud(backend, distinct).view());
  std::vector<Point<float>> cloud = cube_means(distinct, std::max(finest, side));
  Areas fine = tiled_areas(backend, cloud);
  // Where noise is wider than the spacing, tiles lie in layers, and their area falls as the points are thinned.
  while (cloud.size() > enough_tiles) {
    cloud = cube_means(distinct, std::max(finest, 2 * std::sqrt(fine.surface / static_cast<double>(cloud.size()))));
    const Areas coarse = tiled_areas(backend, cloud);
    if (coarse.surface >= 0.9 * fine.surface) break;
    fine = coarse;
  }
  return fine;
}

}  // namespace mrc::detail
