#pragma once

// How far a generated cloud is from a scan, at every resolution.

#include <array>

#include "mrc/losses/resolutions.hpp"
#include "mrc/models/discriminator.hpp"

namespace mrc {

/// Mk-Mask: at each resolution, the generated points that are among the k nearest of a scan point.
template <Backend B>
Resolutions<B> multi_resolution_mask(const Resolutions<B>& generated, const Resolutions<B>& scan, Size k) {
  Resolutions<B> masked{{}, scan.count};
  for (Size level = 0; level < scan.count; ++level) masked.levels[level] = knn_mask(scan[level], generated[level], k);
  return masked;
}

/// R: the weighted sum of chamfer distances.
template <Backend B>
Var<B> reconstruction_loss(const Resolutions<B>& masked, const Resolutions<B>& scan,
                           const std::array<double, most_resolutions>& weights, ChamferKind kind) {
  Var<B> loss = scan[0].xyz.tape->filled(1, 1, 0);
  for (Size level = 0; level < scan.count; ++level) {
    loss = add_scaled(loss, weights[level], mean(chamfer(masked[level], scan[level], kind)));
  }
  return loss;
}

/// Q: the sum of mean absolute differences between each discriminator's features and the scan's.
template <Backend B>
Var<B> feature_loss(const Discriminators<B>& critics, const Resolutions<B>& masked,
                    const std::array<Var<B>, most_resolutions>& scan_features) {
  Var<B> loss = masked[0].xyz.tape->filled(1, 1, 0);
  for (Size level = 0; level < masked.count; ++level) {
    loss = loss + mean(abs(critics[level].features(masked[level]) - scan_features[level]));
  }
  return loss;
}

}  // namespace mrc
