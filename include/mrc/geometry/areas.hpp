#pragma once

// The area of a surface that is known only by its points. Each point gets a tile: the part of its tangent plane that is
// nearer to it than to its neighbours, and within their span. Tiles fit together however the points are spread.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "mrc/geometry/local_cloud.hpp"
#include "mrc/geometry/spacing.hpp"

namespace mrc::detail {

struct Areas {
  double surface = 0;
  double projected = 0;  ///< Seen along z.
};

/// Which of `lines` equal parts of (-1, 1) a coordinate is in.
inline Size grid_line(float place, Size lines) {
  return std::clamp<Size>(static_cast<Size>((place + 1) / 2 * static_cast<float>(lines)), 0, lines - 1);
}

/// A convex polygon's corners, in order.
using Polygon = std::vector<std::array<float, 2>>;

/// What polygons within (-1, 1) cover together, on a grid.
class Shadow {
 public:
  void add(const Polygon& polygon) {
    // Each row that the polygon reaches is crossed by one rising side and one falling side.
    int first = lines, last = 0;
    auto from = polygon.back();
    for (const auto& to : polygon) {
      const auto [begin, end] = std::minmax({line_after(from[1]), line_after(to[1])});
      auto& crossings = from[1] < to[1] ? rising_ : falling_;
      const float slope = (to[0] - from[0]) / (to[1] - from[1]);
      for (int row = begin; row < end; ++row)
        crossings[row] = line_after(from[0] + slope * ((static_cast<float>(row) + 0.5F) * step - 1 - from[1]));
      first = std::min(first, begin), last = std::max(last, end), from = to;
    }
    for (Size row = first; row < last; ++row) {
      const auto [left, right] = std::minmax(rising_[row], falling_[row]);
      std::fill_n(covered_.begin() + row * lines + left, right - left, 1);
    }
  }

  double area() const { return std::accumulate(covered_.begin(), covered_.end(), 0) * double{step} * step; }

 private:
  static constexpr int lines = 512;
  static constexpr float step = 2.0F / lines;

  static int line_after(float place) {
    return static_cast<int>((std::clamp(place, -1.0F, 1.0F) + 1 + step / 2) / step);
  }

  std::vector<std::uint8_t> covered_ = std::vector<std::uint8_t>(std::size_t{lines} * lines);
  std::array<int, lines> rising_{}, falling_{};
};

/// One point's tile. It is reused from point to point, to keep its memory.
class Tile {
 public:
  static constexpr Size neighbours = 12;  ///< With the point itself.

  /// `offsets` lead from the point to itself and its neighbours.
  void fit(const std::vector<Point<float>>& offsets) {
    find_axes(offsets);
    neighbours_.clear();
    for (const Point<float>& offset : offsets) neighbours_.push_back({dot(offset, along_), dot(offset, across_)});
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
  using Spread = std::array<Point<float>, 3>;

  static float dot(const Point<float>& a, const Point<float>& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

  /// The unit vector that a symmetric matrix stretches most. Squaring it again and again leaves only that one.
  static Point<float> widest(Spread power) {
    for (int round = 0; round < 4; ++round) {
      const auto [x, y, z] = power;
      const float trace = x[0] + y[1] + z[2], scale = 1 / (trace * trace);
      if (!(trace > 1e-15F)) return {};
      const float xy = scale * dot(x, y), xz = scale * dot(x, z), yz = scale * dot(y, z);
      power = {{{scale * dot(x, x), xy, xz}, {xy, scale * dot(y, y), yz}, {xz, yz, scale * dot(z, z)}}};
    }
    const Point<float> row = std::ranges::max(power, {}, [](const Point<float>& each) { return dot(each, each); });
    const float length = std::sqrt(dot(row, row));
    return {row[0] / length, row[1] / length, row[2] / length};
  }

  /// The directions in which the points spread most, so that the first runs along a leaf's edge or a stalk.
  void find_axes(const std::vector<Point<float>>& offsets) {
    Spread spread{};
    const auto add_square = [&](const Point<float>& vector, float times) {
      const auto row = [&](int axis) {
        const float scale = times * vector[axis];
        return Point<float>{spread[axis][0] + scale * vector[0], spread[axis][1] + scale * vector[1],
                            spread[axis][2] + scale * vector[2]};
      };
      spread = {row(0), row(1), row(2)};
    };
    Point<float> sum{};
    for (const Point<float>& offset : offsets) {
      add_square(offset, 1);
      sum = {sum[0] + offset[0], sum[1] + offset[1], sum[2] + offset[2]};
    }
    add_square(sum, -1 / static_cast<float>(offsets.size()));
    along_ = widest(spread);
    // Taking out the spread along it leaves a matrix that stretches nothing that way.
    const Point<float> stretched{dot(spread[0], along_), dot(spread[1], along_), dot(spread[2], along_)};
    const float most = dot(stretched, along_);
    add_square(stretched, -1 / most);
    across_ = spread[0][0] + spread[1][1] + spread[2][2] > 1e-4F * most ? widest(spread) : Point<float>{};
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

/// The mean of the points in each occupied cube of a grid. They are within (-1, 1), and any that nearly coincide are
/// merged whatever the `side`.
inline std::vector<Point<float>> cube_means(const std::vector<Point<float>>& cloud, double side) {
  side = std::max(side, 1e-3);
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

/// Part of a large cloud within (-1, 1): points at random, and one from each small cube that those missed, so that
/// sparse parts are not lost.
inline std::vector<Point<float>> covering_sample(std::span<const Point<float>> cloud) {
  constexpr Size count = 1 << 16, side = 128;
  std::vector<Point<float>> sample = at_most(count, cloud);
  if (sample.size() == cloud.size()) return sample;
  std::vector<bool> taken(side * side * side);
  const auto cube = [&](const Point<float>& point) {
    return taken[(grid_line(point[0], side) * side + grid_line(point[1], side)) * side + grid_line(point[2], side)];
  };
  for (const Point<float>& point : sample) cube(point) = true;
  for (const Point<float>& point : cloud) {
    if (!cube(point)) sample.push_back(point), cube(point) = true;
  }
  return sample;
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
    const double area = tile.area();
    if (area <= 0) continue;
    surface += area;
    shadow.add(tile.from_above(cloud[i]));
  }
  return {surface, shadow.area()};
}

/// Of a cloud within (-1, 1).
template <GeometryBackend B>
Areas areas(B& backend, std::span<const Point<float>> whole) {
  constexpr double most_tiles = 8192, enough_tiles = 2500;
  const std::vector<Point<float>> distinct = cube_means(covering_sample(whole), 0);
  if (distinct.size() < 3) return {};
  const double thinning = std::max(0.5, std::sqrt(static_cast<double>(distinct.size()) / most_tiles));
  const double side = thinning * spacing(backend, ResidentCloud(backend, distinct).view());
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
