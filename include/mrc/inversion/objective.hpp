#pragma once

#include <algorithm>
#include <optional>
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

/// The loss that inversion minimises.
template <Backend B>
class Objective {
 public:
  using T = typename B::Scalar;

  Objective(B& backend, const Prior& prior, const InversionSettings& settings)
      : settings_(settings),
        levels_(std::min(settings.resolutions, prior.paper().model.resolutions)),
        most_points_(prior.paper().model.points()),
        critics_(backend, prior.paper().model.critics()),
        scan_tape_(backend) {
    settings.check();
    critics_.parameters().load(*prior.weights);
  }

  /// `scan` is finite and in the networks' frame. If it has more points than the generator, it is thinned to as many.
  void set_scan(const std::vector<Point<float>>& scan) {
    const Size count = std::ssize(scan);
    detail::require(count >= fewest_points, "inversion needs ", fewest_points, " or more points, got ", count);
    scan_tape_.reset();
    std::vector<T> xyz;
    append_coordinates(xyz, scan, count);
    Clouds<B> cloud{scan_tape_.upload(xyz.data(), count, 3)};
    if (count > most_points_) cloud = farthest_points(cloud, most_points_);
    target_.emplace(resolutions(cloud, levels_), critics_);
  }

  InversionLoss<B> operator()(Var<B> latent, const Clouds<B>& generated) const {
    if (!target_) throw std::invalid_argument("inversion has no scan yet");
    const Resolutions<B> scan = target_->points(*latent.tape);
    const Resolutions<B> masked =
        multi_resolution_mask(resolutions(generated, levels_), scan, settings_.mask_neighbours);
    const Var<B> reconstruction = reconstruction_loss(masked, scan, settings_.resolution_weights, settings_.chamfer);
    const Var<B> features = feature_loss(critics_, masked, target_->features(*latent.tape));
    const Var<B> total = (1 - settings_.feature_share) * reconstruction + settings_.feature_share * features +
                         settings_.latent_weight / 2 * mean(square(latent));
    return {reconstruction, features, total, masked[0].lengths};
  }

 private:
  InversionSettings settings_;
  Size levels_, most_points_;
  Discriminators<B> critics_;
  Tape<B> scan_tape_;
  std::optional<ScanTarget<B>> target_;
};

}  // namespace mrc
