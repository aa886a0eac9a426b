#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

#include "mrc/prior/settings.hpp"

namespace mrc {

inline constexpr Size most_levels = 12;

/// The shape of the networks. The defaults are the paper's.
struct PaperSettings {
  /// Of each level that branches; the first is the latent.
  std::vector<Size> widths{96, 256, 256, 256, 128, 128, 128};
  std::vector<Size> degrees{1, 2, 2, 2, 2, 2, 64};         ///< Children of each node at those levels.
  Size support = 10;                                       ///< U's outputs for each of its inputs.
  std::vector<Size> point_widths{64, 128, 256, 256, 512};  ///< A discriminator's layers before the maximum,
  std::vector<Size> head_widths{128, 64};                  ///< and between the maximum and the score.
  Size resolutions = 3;                                    ///< Discriminators; 1 makes the model ShapeInversion's.

  bool operator==(const PaperSettings&) const = default;

  CriticShape critics() const { return {point_widths, head_widths, resolutions}; }
  Size latent_size() const { return widths.front(); }
  Size points() const { return std::accumulate(degrees.begin(), degrees.end(), Size{1}, std::multiplies{}); }

  /// Throws std::invalid_argument with the setting at fault.
  void check() const {
    constexpr Size widest = 1 << 14, most_points = 1 << 20;
    const auto in_range = [](const std::vector<Size>& sizes) {
      return std::ranges::all_of(sizes, [](Size size) { return size >= 1 && size <= widest; });
    };
    detail::require(!widths.empty() && std::ssize(widths) <= most_levels && widths.size() == degrees.size(),
                    "the generator needs a width and a degree for each of 1 to ", most_levels, " levels, got ",
                    widths.size(), " widths and ", degrees.size(), " degrees");
    detail::require(!point_widths.empty(), "a discriminator needs a layer before its maximum");
    detail::require(
        in_range(widths) && in_range(degrees) && in_range(point_widths) && in_range(head_widths) && in_range({support}),
        "widths, degrees and support must be from 1 to ", widest);
    const double product = std::accumulate(degrees.begin(), degrees.end(), 1.0, std::multiplies{});
    detail::require(product >= fewest_points && product <= most_points, "the degrees must multiply to between ",
                    fewest_points, " and ", most_points, " points, got ", product);
    detail::require(resolutions >= 1 && resolutions <= most_resolutions, "there must be 1 to ", most_resolutions,
                    " resolutions, got ", resolutions);
  }
};

/// How a prior is trained. The defaults are the paper's, but for a batch of 16 and turns about the up axis only.
struct PaperTraining {
  Size batch = 16;
  Size critic_steps = 5;  ///< For each generator step.
  double rate = 1e-4;
  double penalty_weight = 10;
  double patch_weight = 0.2;
  std::uint64_t seed = 0;
  Placement placement = {};

  bool operator==(const PaperTraining&) const = default;

  /// Throws std::invalid_argument with the setting at fault.
  void check() const {
    detail::check_batch_and_rate(batch, rate);
    detail::require(critic_steps >= 1, "there must be 1 or more critic steps, got ", critic_steps);
    detail::require(penalty_weight >= 0 && patch_weight >= 0, "the weights of the losses cannot be negative");
  }
};

}  // namespace mrc
