#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "mrc/models/matching.hpp"
#include "mrc/models/paper/inversion_settings.hpp"
#include "mrc/prior/prior.hpp"

namespace mrc {

template <Backend B>
struct InversionLoss {
  Var<B> reconstruction;
  Var<B> features;
  Var<B> total;
  const Index* masked_points = nullptr;  ///< How many the mask kept at the finest resolution.
};

/// The loss that inversion minimises: L = hC R + hD Q + hz mean(z²) / 2. R is the chamfer distance between the masked
/// cloud and the scan, and Q the distance between the discriminators' features of the two, each over all resolutions.
template <Backend B>
class Objective {
 public:
  using T = B::Scalar;

  Objective(B& backend, const Prior& prior, const InversionSettings& settings)
      : settings_(settings),
        resolutions_(std::min(settings.resolutions, prior.paper().model.resolutions)),
        most_points_(prior.paper().model.points()),
        discriminators_(backend, prior.paper().model.critics()),
        scan_tape_(backend) {
    settings.check();
    discriminators_.parameters().load(*prior.weights);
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
    target_.emplace(resolutions(cloud, resolutions_), discriminators_);
  }

  InversionLoss<B> operator()(Var<B> latent, const Clouds<B>& generated) const {
    if (!target_) throw std::invalid_argument("inversion has no scan yet");
    Tape<B>& tape = *latent.tape;
    const Resolutions<B> scan = target_->points(tape);
    const Resolutions<B> whole = resolutions(generated, resolutions_);
    const Resolutions<B> masked = multi_resolution_mask(whole, scan, settings_.mask_neighbours);

    const Var<B> reconstruction = reconstruction_loss(masked, scan, settings_.resolution_weights, settings_.chamfer);
    const Var<B> features = feature_loss(discriminators_, masked, target_->features(tape));
    const double h_d = settings_.feature_share, h_c = 1 - h_d, h_z = settings_.latent_weight;
    const Var<B> total = h_c * reconstruction + h_d * features + h_z / 2 * mean(square(latent));
    return {reconstruction, features, total, masked[0].lengths};
  }

 private:
  InversionSettings settings_;
  Size resolutions_, most_points_;
  Discriminators<B> discriminators_;
  Tape<B> scan_tape_;  ///< Keeps the scan's resolutions and features from step to step.
  std::optional<ScanTarget<B>> target_;
};

}  // namespace mrc
