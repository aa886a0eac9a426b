#pragma once

#include "mrc/prior/settings.hpp"
#include "mrc/shapes/degradation.hpp"

namespace mrc {

/// The shape of the compact model. Its tree starts from patches of the scan and from nodes grown out of the latent.
struct CompactSettings {
  Size scan_points = 512;  ///< Farthest point samples of the scan that the encoder sees.
  Size patches = 64;
  Size patch_points = 16;
  Size latent = 32;
  Size nodes = 32;
  Size width = 96;
  Size heads = 3;
  Size encoder_blocks = 2;
  Size decoder_blocks = 3;
  Size twigs = 4;   ///< Children of each patch and node,
  Size leaves = 5;  ///< and points of each of those.
  Size discriminators = 0;
  double threshold = 0.5;  ///< The least confidence with which a point is added by default, if no sparse model decides.

  bool operator==(const CompactSettings&) const = default;

  Size points() const { return (patches + nodes) * twigs * leaves; }
  CriticShape critics() const { return {{32, 64, 128}, {64}, discriminators}; }

  /// Throws std::invalid_argument with the setting at fault.
  void check() const {
    constexpr Size largest = 4096, deepest = 32;
    for (const Size size : {scan_points, patches, patch_points, latent, nodes, width, heads, twigs, leaves}) {
      detail::require(size >= 1 && size <= largest, "the compact model's sizes must be from 1 to ", largest, ", got ",
                      size);
    }
    detail::require(width % heads == 0 && width >= 3, "the width, ", width, ", must be a multiple of the heads, ",
                    heads);
    detail::require(std::max(patches, patch_points) <= scan_points && scan_points <= points(),
                    "the encoder's points must be enough for its patches, and no more than the model generates");
    detail::require(encoder_blocks >= 0 && decoder_blocks >= 1 && encoder_blocks + decoder_blocks <= deepest,
                    "the model needs a decoder block, and at most ", deepest, " blocks in all");
    detail::require(discriminators >= 0 && discriminators <= most_resolutions, "there can be 0 to ", most_resolutions,
                    " discriminators, got ", discriminators);
    detail::check_share("a threshold", threshold);
  }
};

/// How the compact model is trained.
struct CompactTraining {
  Size batch = 8;
  double rate = 3e-3;
  std::uint64_t seed = 0;
  Placement placement = {};
  Degradation degradation = {};
  double stretch = 0.15;  ///< Each axis of a cloud is scaled by up to this much,
  double bend = 0;        ///< and it is bent and twisted by up to this much, which suits plants.
  Size resolutions = most_resolutions;
  double hidden_weight = 2;  ///< Of a true point that the scan lacks, against 1 for one that it has.
  double normal_weight = 0;
  double curvature_weight = 0;
  double adversarial_weight = 0.002;  ///< If the model has discriminators.

  bool operator==(const CompactTraining&) const = default;

  /// Throws std::invalid_argument with the setting at fault.
  void check() const {
    detail::check_batch_and_rate(batch, rate);
    detail::require(resolutions >= 1 && resolutions <= most_resolutions, "there must be 1 to ", most_resolutions,
                    " resolutions, got ", resolutions);
    for (const double share : {degradation.all_round, degradation.occluded, degradation.sparse, degradation.noise,
                               degradation.face_on, stretch, bend}) {
      detail::require(share >= 0 && share <= 1, "shares of degradation and deformation must be from 0 to 1, got ",
                      share);
    }
    for (const double weight : {hidden_weight, normal_weight, curvature_weight, adversarial_weight}) {
      detail::require(weight >= 0, "the weights of the losses cannot be negative, got ", weight);
    }
  }
};

}  // namespace mrc
