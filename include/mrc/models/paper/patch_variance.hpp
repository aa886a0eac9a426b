#pragma once

#include <algorithm>

#include "mrc/autodiff/clouds.hpp"

namespace mrc {

/// ShapeInversion's measure of uneven density: the variance, over patches of the whole batch, of a seed's mean
/// distance to its neighbours, relative to the mean of all. Small clouds get fewer seeds and neighbours.
template <Backend B>
Var<B> patch_variance(const Clouds<B>& clouds, Size seed_count = 100, Size neighbours = 30) {
  const Clouds<B> seeds = farthest_points(clouds, std::min(seed_count, clouds.size()));
  const Size patch = std::min(neighbours + 1, clouds.size());  // A seed is its own nearest point and adds 0.
  const Var<B> distances = row_norms(knn(seeds, clouds, patch).xyz - repeat(seeds.xyz, patch));
  const Var<B> spreads = sum_blocks(distances, patch);
  const Var<B> relative = scale_parts(spreads, reciprocal(mean(spreads)));
  const auto patches = static_cast<double>(spreads.rows);
  return patches / (patches - 1) * mean(square(relative - 1));
}

}  // namespace mrc
