#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "mrc/inversion/settings.hpp"
#include "mrc/losses/matching.hpp"
#include "mrc/models/prior.hpp"

namespace mrc {

template <Backend B>
struct InversionLoss {
  Var<B> reconstruction;
  Var<B> features;
  Var<B> total;
  const Index* masked_points = nullptr;  ///< How many the mask kept at the finest resolution.
};

/// The loss that inversion minimises. It keeps what never changes for a scan: its samples and their features.
template <Backend B>
class Objective {
 public:
  using T = typename B::Scalar;

  Objective(B& backend, const Prior& prior, const InversionSettings& settings)
      : settings_(settings),
        levels_(std::min(settings.resolutions, prior.model.resolutions)),
        most_points_(prior.model.points()),
        critics_(backend, prior.model),
        scan_tape_(backend) {
    settings.check();
    detail::require(prior.weights != nullptr, "the prior has no weights");
    critics_.parameters().load(*prior.weights);
  }

  /// `scan` is finite and in the networks' frame. If it has more points than the generator, it is thinned to as many.
  void set_scan(const std::vector<Point<float>>& scan) {
    const Size count = std::ssize(scan);
    detail::require(count >= fewest_points, "inversion needs ", fewest_points, " or more points, got ", count);
    scan_tape_.reset();
    const std::vector<T> xyz(scan.front().data(), scan.front().data() + 3 * count);
    Clouds<B> cloud{scan_tape_.upload(xyz.data(), count, 3)};
    if (count > most_points_) cloud = farthest_points(cloud, most_points_);
    scan_ = resolutions(cloud, levels_);
    for (Size level = 0; level < levels_; ++level) scan_features_[level] = critics_[level].features(scan_[level]);
  }

  InversionLoss<B> operator()(Var<B> latent, const Clouds<B>& generated) const {
    detail::require(scan_.count > 0, "inversion has no scan yet");
    Tape<B>& tape = *latent.tape;
    Resolutions<B> scan{{}, levels_};
    std::array<Var<B>, most_resolutions> scan_features;
    for (Size level = 0; level < levels_; ++level) {
      scan.levels[level] = {tape.variable(scan_[level].xyz)};
      scan_features[level] = tape.variable(scan_features_[level]);
    }

    const Resolutions<B> masked =
        multi_resolution_mask(resolutions(generated, levels_), scan, settings_.mask_neighbours);
    const Var<B> reconstruction = reconstruction_loss(masked, scan, settings_.resolution_weights, settings_.chamfer);
    const Var<B> features = feature_loss(critics_, masked, scan_features);
    const Var<B> total = (1 - settings_.feature_share) * reconstruction + settings_.feature_share * features +
                         settings_.latent_weight / 2 * mean(square(latent));
    return {reconstruction, features, total, masked[0].lengths};
  }

 private:
  InversionSettings settings_;
  Size levels_, most_points_;
  Discriminators<B> critics_;
  Tape<B> scan_tape_;
  Resolutions<B> scan_;
  std::array<Var<B>, most_resolutions> scan_features_;
};

}  // namespace mrc
