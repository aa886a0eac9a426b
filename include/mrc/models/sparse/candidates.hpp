#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "mrc/geometry/spacing.hpp"

namespace mrc {

/// A point gets a chance of being within each of these distances of the true surface, in cells.
inline constexpr std::array<float, 4> cell_tolerances{1, 2, 3, 6};

/// A point that could be added, in the networks' frame.
struct Candidate {
  Point<float> point;
  std::array<float, cell_tolerances.size()> chances;
};

inline std::vector<Point<float>> places_of(const std::vector<Candidate>& candidates) {
  std::vector<Point<float>> places(candidates.size());
  std::ranges::transform(candidates, places.begin(), &Candidate::point);
  return places;
}

/// The candidates of all passes. Each gets the mean chances of its nearest in every pass, where one that is beyond a
/// tolerance counts for little, and moves halfway to their mean place. All the way would pull a leaf's edge inwards.
template <GeometryBackend B>
std::vector<Candidate> pool_passes(B& backend, const std::vector<std::vector<Candidate>>& passes, double cell) {
  if (passes.size() == 1) return passes.front();
  std::vector<Point<float>> places;
  for (const std::vector<Candidate>& pass : passes) places.append_range(places_of(pass));
  std::vector<Candidate> pooled(places.size());
  std::vector<float> weights(places.size());
  const float share = 1 / static_cast<float>(passes.size());
  for (const std::vector<Candidate>& pass : passes) {
    const Neighbours<float> nearest = host_knn(backend, places, places_of(pass), 1);
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (nearest.indices[i] == no_index) continue;
      const Candidate& other = pass[nearest.indices[i]];
      const auto agreement = [square =
                                  static_cast<float>(nearest.squared_distances[i] / (cell * cell))](float tolerance) {
        return square <= tolerance * tolerance ? 1 : std::exp(1 - square / (tolerance * tolerance));
      };
      for (std::size_t k = 0; k < cell_tolerances.size(); ++k)
        pooled[i].chances[k] += share * agreement(cell_tolerances[k]) * other.chances[k];
      const float weight = agreement(1);
      weights[i] += weight;
      for (int axis = 0; axis < 3; ++axis) pooled[i].point[axis] += weight * other.point[axis];
    }
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis)
      pooled[i].point[axis] = (places[i][axis] + pooled[i].point[axis] / weights[i]) / 2;
  }
  return pooled;
}

}  // namespace mrc
