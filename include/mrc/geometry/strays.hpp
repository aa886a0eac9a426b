#pragma once

// Flying specks and far outliers. A leaf that occlusion has cut off from its plant is neither: its points have each
// other for neighbours, and it is within the plant's reach.

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "mrc/geometry/local_cloud.hpp"
#include "mrc/geometry/thinning.hpp"

namespace mrc {

/// The share of a cloud that may lie anywhere without moving its core.
inline constexpr double outer_share = 0.02;

/// The box without the outer share at either end of each axis.
inline Box core_box(const std::vector<Point<double>>& cloud) {
  const auto outer = std::lround(outer_share * static_cast<double>(cloud.size()));
  std::vector<double> values(cloud.size());
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 0; i < cloud.size(); ++i) values[i] = cloud[i][axis];
    const auto ranked = [&](Size rank) {
      std::nth_element(values.begin(), values.begin() + rank, values.end());
      return values[rank];
    };
    box.min[axis] = ranked(outer);
    box.max[axis] = ranked(std::ssize(cloud) - 1 - outer);
  }
  return box;
}

namespace detail {

inline float radius_of(const Point<float>& point) {
  return std::sqrt(point[0] * point[0] + point[1] * point[1] + point[2] * point[2]);
}

/// The radius, beyond the core, after which there are no points for as far again.
inline float outer_radius(const std::vector<Point<float>>& cloud) {
  std::vector<float> radii(cloud.size());
  std::ranges::transform(cloud, radii.begin(), radius_of);
  std::ranges::sort(radii);
  auto last = radii.end() - 1 - static_cast<Size>(outer_share * static_cast<double>(radii.size()));
  while (last + 1 != radii.end() && last[1] <= 2 * *last) ++last;
  return *last;
}

}  // namespace detail

/// The ascending indices of a finite host cloud's strays; docs/traits.md has the rules. A cloud that would lose more
/// than a twentieth of its points is merely uneven, and has none.
template <GeometryBackend B>
std::vector<Index> find_strays(B& backend, std::span<const Point<double>> cloud) {
  constexpr Size sampled = 8192, one_in = 20, most_glimpses = 4, most_when_sparse = 600;
  if (std::ssize(cloud) < one_in) return {};
  const Box core = core_box(at_most(sampled, cloud));
  const Frame frame{core.centre(), core.diagonal()};
  if (!std::isnormal(frame.radius)) return {};
  const std::vector<Point<float>> local = KeptPoints{cloud}.in(frame), sample = at_most<float>(sampled, local);

  // The body is the points of the sample that have two others within reach.
  const double reach = std::max(8 * spacing(backend, sample), 0.02);
  const std::vector<float> seconds = distances(backend, sample, sample, 3);
  std::vector<Point<float>> body;
  for (Size i = 0; i < std::ssize(sample); ++i) {
    if (seconds[i] <= reach) body.push_back(sample[i]);
  }
  if (body.empty()) return {};

  const float outer = detail::outer_radius(body), beyond = 2 * outer;
  const std::vector<float> gaps = distances(backend, local, body);
  std::vector<Index> strays;
  for (Index i = 0; i < std::ssize(local); ++i) {
    if (gaps[i] > reach || detail::radius_of(local[i]) > beyond) strays.push_back(i);
    if (std::ssize(strays) * one_in > std::ssize(local)) return {};
  }

  // The sample may have missed a thin or sparse part. Its points are closer together than specks would be by chance.
  const std::vector<Point<float>> suspects = select(local, strays);
  const std::vector<float> fifths = distances(backend, suspects, suspects, 6);
  const double unlikely = std::min(reach, 0.15 / std::cbrt(static_cast<double>(suspects.size())));
  std::vector<Index> lone;
  for (Size i = 0; i < std::ssize(suspects); ++i) {
    if (!(fifths[i] < unlikely && detail::radius_of(suspects[i]) <= beyond)) lone.push_back(strays[i]);
  }

  // Just a few points, amid the plant and not far from it, are more often glimpses of hidden leaves than specks. In a
  // sparse scan one point may be all that was caught of a whole face, so there they may lie beyond the rest.
  const bool sparse = std::ssize(cloud) <= most_when_sparse;
  const auto is_glimpse = [&](Index i) {
    return sparse ? gaps[i] < 3 * reach : detail::radius_of(local[i]) < 1.1 * outer && gaps[i] < 2.5 * reach;
  };
  if (std::ssize(lone) <= most_glimpses) std::erase_if(lone, is_glimpse);
  return lone;
}

}  // namespace mrc
