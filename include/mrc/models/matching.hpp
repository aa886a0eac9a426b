#pragma once

// How far a generated cloud is from a scan, at every resolution.

#include <algorithm>
#include <array>

#include "mrc/models/discriminator.hpp"
#include "mrc/models/resolutions.hpp"

namespace mrc {

/// What never changes for a scan: its points at each resolution, and their features. It lives on a tape of its own.
template <Backend B>
class ScanTarget {
 public:
  ScanTarget(const Resolutions<B>& scan, const Discriminators<B>& critics)
      : scan_(scan), featured_(std::min(scan.count, critics.size())) {
    for (Size level = 0; level < featured_; ++level) features_[level] = critics[level].features(scan[level]);
  }

  Resolutions<B> points(Tape<B>& tape) const {
    Resolutions<B> scan = scan_;
    for (Size level = 0; level < scan.count; ++level) scan.levels[level].xyz = tape.variable(scan_[level].xyz);
    return scan;
  }

  std::array<Var<B>, most_resolutions> features(Tape<B>& tape) const {
    std::array<Var<B>, most_resolutions> features;
    for (Size level = 0; level < featured_; ++level) features[level] = tape.variable(features_[level]);
    return features;
  }

 private:
  Resolutions<B> scan_;
  Size featured_;
  std::array<Var<B>, most_resolutions> features_;
};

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
  for (Size level = 0; level < std::min(masked.count, critics.size()); ++level) {
    loss = loss + mean(abs(critics[level].features(masked[level]) - scan_features[level]));
  }
  return loss;
}

}  // namespace mrc
