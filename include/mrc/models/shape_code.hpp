#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "mrc/core/points.hpp"

namespace mrc {

/// All that a generator needs to draw one shape. The paper's model has only the latent.
struct ShapeCode {
  std::vector<float> latent;
  std::vector<float> centres = {};  ///< x, y, z of each patch,
  std::vector<float> tokens = {};   ///< and its features.
};

struct PatchPairing {
  std::vector<std::size_t> partners;  ///< For each patch of one shape, its patch of the other.
  double cost = 0;                    ///< The sum of the pairs' squared distances.
};

/// Swaps partners until no swap brings the pairs nearer.
inline PatchPairing pair_patches(const ShapeCode& a, const ShapeCode& b) {
  PatchPairing pairing{std::vector<std::size_t>(a.centres.size() / 3)};
  std::vector<std::size_t>& partners = pairing.partners;
  std::ranges::iota(partners, 0);
  const auto cost = [&](std::size_t i, std::size_t j) {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) sum += std::pow(a.centres[3 * i + axis] - b.centres[3 * j + axis], 2);
    return sum;
  };
  for (bool swapped = true; swapped;) {
    swapped = false;
    for (std::size_t i = 0; i < partners.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (!(cost(i, partners[j]) + cost(j, partners[i]) < cost(i, partners[i]) + cost(j, partners[j]))) continue;
        std::swap(partners[i], partners[j]);
        swapped = true;
      }
    }
  }
  for (std::size_t i = 0; i < partners.size(); ++i) pairing.cost += cost(i, partners[i]);
  return pairing;
}

/// The code `share` of the way from a to b. Each patch moves toward its partner.
inline ShapeCode blend(ShapeCode a, const ShapeCode& b, double share) {
  detail::require(
      a.latent.size() == b.latent.size() && a.centres.size() == b.centres.size() && a.tokens.size() == b.tokens.size(),
      "blend: the shapes are of different priors");
  const auto blend_rows = [share](std::vector<float>& from, const std::vector<float>& to,
                                  const std::vector<std::size_t>& partners) {
    for (std::size_t i = 0; i < from.size(); ++i) {
      const std::size_t cols = from.size() / partners.size();
      from[i] = std::lerp(from[i], to[partners[i / cols] * cols + i % cols], static_cast<float>(share));
    }
  };
  const std::vector<std::size_t> partners = pair_patches(a, b).partners;
  blend_rows(a.latent, b.latent, {0});
  blend_rows(a.centres, b.centres, partners);
  blend_rows(a.tokens, b.tokens, partners);
  return a;
}

/// The code that is nearest to `code` in shape, of those that are not the same.
inline const ShapeCode& most_alike(const ShapeCode& code, const std::vector<ShapeCode>& others) {
  const auto cost = [&](const ShapeCode& other) {
    return other.latent == code.latent ? INFINITY : pair_patches(code, other).cost;
  };
  return *std::ranges::min_element(others, {}, cost);
}

}  // namespace mrc
