#pragma once

#include <vector>

#include "mrc/autodiff/clouds.hpp"
#include "mrc/layers/attention.hpp"
#include "mrc/prior/compact_settings.hpp"

namespace mrc {

/// The local features of a batch of scans: a token for each patch, and where it is.
template <Backend B>
struct Patches {
  Var<B> tokens;
  Clouds<B> centres;
};

template <Backend B>
struct Encoding {
  Patches<B> patches;
  Var<B> summary;  ///< clouds x width: the maximum over the patches.
  Var<B> latent;   ///< The global feature, with a root mean square of 1.
};

/// Reads a scan as patches around its farthest point samples, lets them attend to each other, and pools a latent.
template <Backend B>
class Encoder {
 public:
  Encoder(Parameters<B>& parameters, const CompactSettings& model)
      : model_(model),
        point_(parameters, "encoder.point", 3, 32, 64),
        patch_(parameters, "encoder.patch", 64, model.width, Activation::none),
        position_(parameters, "encoder.position", 3, 64, model.width),
        latent_(parameters, "encoder.latent", model.width, model.width, model.latent) {
    for (Size i = 0; i < model.encoder_blocks; ++i) {
      blocks_.emplace_back(parameters, detail::join("encoder.block.", i), model.width, model.heads);
    }
  }

  /// `samples` are each scan's first `scan_points` farthest point samples, in order.
  Encoding<B> operator()(const Clouds<B>& samples) const {
    constexpr double patch_zoom = 12, position_zoom = 3;  // Bring both inputs to about unit size.
    const Clouds<B> centres = leading_points(samples, model_.patches);
    const Var<B> offsets = knn(centres, samples, model_.patch_points).xyz - repeat(centres.xyz, model_.patch_points);
    Var<B> tokens =
        patch_(max_rows(point_(patch_zoom * offsets), model_.patch_points)) + position_(position_zoom * centres.xyz);
    const auto distances = pair_distances(centres);
    for (const AttentionBlock<B>& block : blocks_) tokens = block(tokens, samples.count, distances);
    const Var<B> summary = max_rows(normalise_rows(tokens), model_.patches);
    return {{tokens, centres}, summary, normalise_rows(latent_(summary))};
  }

 private:
  CompactSettings model_;
  Perceptron<B> point_;
  Dense<B> patch_;
  Perceptron<B> position_, latent_;
  std::vector<AttentionBlock<B>> blocks_;
};

}  // namespace mrc
