#pragma once

// Ways to make do with fewer points: keeping the density, keeping the sparse parts, or evening the density out.

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "mrc/core/random.hpp"
#include "mrc/geometry/farthest_points.hpp"
#include "mrc/geometry/spacing.hpp"

namespace mrc {

/// All of a cloud or, if it has more than `count` points, a random one from each of `count` equal runs.
template <class T>
std::vector<Point<T>> at_most(Size count, std::span<const Point<T>> cloud) {
  const Size size = std::ssize(cloud);
  if (size <= count) return {cloud.data(), cloud.data() + size};
  Random random(0);
  std::vector<Point<T>> some(count);
  for (Size i = 0; i < count; ++i) {
    const Size first = i * size / count;
    some[i] = cloud[first + random.below((i + 1) * size / count - first)];
  }
  return some;
}

namespace detail {

/// Which of `lines` equal parts of (-1, 1) a coordinate is in.
inline Size grid_line(float place, Size lines) {
  return std::clamp<Size>(static_cast<Size>((place + 1) / 2 * static_cast<float>(lines)), 0, lines - 1);
}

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
  std::ranges::sort(cubes);
  std::vector<Point<float>> means;
  float count = 0;
  for (std::size_t i = 0; i < cubes.size(); ++i) {
    if (i == 0 || cubes[i].first != cubes[i - 1].first) {
      means.emplace_back();
      count = 0;
    }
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
    if (!cube(point)) sample.push_back(point);
    cube(point) = true;
  }
  return sample;
}

/// All of a small cloud, or 2048 evenly spread points of a large one.
template <GeometryBackend B>
std::vector<Point<float>> even_sample(B& backend, const std::vector<Point<float>>& cloud, Random& random) {
  constexpr Size most_kept = 4096, drawn = 32768;
  if (std::ssize(cloud) <= most_kept) return cloud;
  std::vector<Point<float>> some(std::min(std::ssize(cloud), drawn));
  for (Size i = 0; i < std::ssize(some); ++i)
    some[i] = cloud[some.size() < cloud.size() ? random.below(std::ssize(cloud)) : i];
  return select(some, mrc::farthest_points(backend, ResidentCloud(backend, some).view(), most_kept / 2));
}

}  // namespace detail
}  // namespace mrc
