#pragma once

// Plain references for one cloud of packed x, y, z. Distances are rounded as the back ends promise to round them.

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include "support/values.hpp"

namespace mrc::test {

/// Coordinates on a coarse grid: float holds their distances exactly, and ties and duplicates are common.
inline Floats grid_cloud(Random& random, Size count) {
  Floats xyz(3 * count);
  for (float& value : xyz) value = static_cast<float>(random.below(9)) / 8;
  return xyz;
}

template <class T>
double squared_distance(const std::vector<T>& a, Size i, const std::vector<T>& b, Size j) {
  const T x = a[3 * i] - b[3 * j], y = a[3 * i + 1] - b[3 * j + 1], z = a[3 * i + 2] - b[3 * j + 2];
  return std::fma(z, z, std::fma(y, y, x * x));
}

using Neighbour = std::pair<double, Index>;

/// queries x k
template <class T>
std::vector<Neighbour> naive_knn(const std::vector<T>& queries, const std::vector<T>& references, Size k) {
  std::vector<Neighbour> result;
  for (Size i = 0; i < std::ssize(queries) / 3; ++i) {
    std::vector<Neighbour> all(k, {INFINITY, no_index});
    for (Index j = 0; j < std::ssize(references) / 3; ++j) {
      const double distance = squared_distance(queries, i, references, j);
      if (std::isfinite(distance)) all.emplace_back(distance, j);
    }
    std::partial_sort(all.begin(), all.begin() + k, all.end());
    result.insert(result.end(), all.begin(), all.begin() + k);
  }
  return result;
}

template <class T>
std::vector<Index> naive_mask(const std::vector<T>& queries, const std::vector<T>& references, Size k) {
  std::set<Index> kept;
  for (const Neighbour& neighbour : naive_knn(queries, references, k)) kept.insert(neighbour.second);
  kept.erase(no_index);
  return {kept.begin(), kept.end()};
}

template <class T>
double naive_chamfer(const std::vector<T>& a, const std::vector<T>& b, bool squared = true) {
  double loss = 0;
  for (const std::vector<Neighbour>& matches : {naive_knn(a, b, 1), naive_knn(b, a, 1)}) {
    for (const Neighbour& match : matches) {
      loss += (squared ? match.first : std::sqrt(match.first) / 2) / static_cast<double>(matches.size());
    }
  }
  return loss;
}

template <class T>
std::vector<Index> naive_farthest_points(const std::vector<T>& cloud, Size count, Index start = 0) {
  Doubles gaps(cloud.size() / 3, INFINITY);
  for (Size i = 0; i < std::ssize(cloud); ++i) gaps[i / 3] = std::isfinite(cloud[i]) ? gaps[i / 3] : -1;
  std::vector<Index> chosen{start};
  while (std::ssize(chosen) < count) {
    for (Size i = 0; i < std::ssize(gaps); ++i)
      gaps[i] = std::min(gaps[i], squared_distance(cloud, i, cloud, chosen.back()));
    gaps[chosen.back()] = -2;
    chosen.push_back(static_cast<Index>(std::ranges::max_element(gaps) - gaps.begin()));
  }
  return chosen;
}

template <class T>
std::vector<T> pick(const std::vector<T>& cloud, const std::vector<Index>& indices) {
  std::vector<T> picked;
  for (const Size index : indices) picked.insert(picked.end(), &cloud[3 * index], &cloud[3 * index] + 3);
  return picked;
}

/// The first `length` points of cloud `which`, in a batch whose clouds have `size` points.
template <class T>
std::vector<T> cloud_of(const std::vector<T>& batch, Size which, Size size, Size length) {
  return {batch.begin() + 3 * which * size, batch.begin() + 3 * (which * size + length)};
}

}  // namespace mrc::test
