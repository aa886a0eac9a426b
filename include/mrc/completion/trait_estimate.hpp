#pragma once

// Traits of a completion, with intervals for the whole shape; docs/traits.md has the method. This header needs Qhull.

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <limits>
#include <span>
#include <tuple>
#include <vector>

#include "mrc/completion/completer.hpp"
#include "mrc/geometry/traits.hpp"

namespace mrc {

struct TraitEstimate {
  Traits before;  ///< Of the scan, without its strays.
  Traits after;   ///< With the added points.
  /// An 80% interval for the whole shape, widened to hold `after`.
  /// NaN if the scan was not completed, or the prior has no intervals.
  Traits low, high;
};

namespace detail {

/// What a completion says of the whole shape's traits. It does not depend on which points were added, or how many.
struct TraitEvidence {
  using Inputs = std::array<float, 4>;

  Traits scanned;
  Traits likely;      ///< With the generated points that are more likely right than wrong.
  Traits possible;    ///< With all of them. The models give the logarithm of the truth's share of this.
  double doubt = 0;   ///< The expected share of wrong points.
  double unseen = 0;  ///< As in `Completion`. Only a sparse model tells, and so it is the last input.

  static Size input_count(bool refined) { return refined ? 4 : 3; }

  float log_share(const Traits& part, double Traits::* trait) const {
    constexpr double least = 0.01;  // A flat scan has no volume.
    return possible.*trait > 0 ? static_cast<float>(std::log(std::max(least, part.*trait / possible.*trait))) : 0;
  }

  Inputs inputs(double Traits::* trait) const {
    return {log_share(scanned, trait), log_share(likely, trait), static_cast<float>(std::sqrt(doubt)),
            static_cast<float>(std::sqrt(unseen))};
  }
};

inline KeptPoints measured_points(const Completion& completion) {
  return {std::span(completion.points).first(completion.measured), completion.stray_indices};
}

template <GeometryBackend B>
TraitEvidence trait_evidence(B& backend, const Completion& completion, Axis up) {
  Box box = measured_points(completion).bounds();
  for (const Point<double>& point : completion.generated) box.include(point);
  const Frame frame = trait_frame(box, up);
  const std::vector<Point<float>> generated = KeptPoints{completion.generated}.in(frame);
  const std::vector<Point<float>> scan = measured_points(completion).in(frame);

  // The models were fitted on scans no denser than the generator's cloud, so this one is thinned, keeping its hull.
  const double apart = spacing(backend, generated);
  std::vector<Point<float>> cloud = cube_means(covering_sample(scan), apart);
  std::ranges::copy(convex_hull(outermost(scan), 3).corners, std::back_inserter(cloud));
  const Traits scanned = scaled(local_traits(backend, cloud), frame.radius);

  // Generated points beside the scan would only blur it.
  const std::vector<float> gaps = distances(backend, generated, cloud);
  const auto grown = [&](bool by_likely) {
    for (std::size_t i = 0; i < generated.size(); ++i) {
      if (gaps[i] > apart && (completion.generated_confidences[i] >= 0.5) == by_likely) cloud.push_back(generated[i]);
    }
    return scaled(local_traits(backend, cloud), frame.radius);
  };
  TraitEvidence evidence{scanned, grown(true), grown(false), 0, completion.unseen};
  for (const float confidence : completion.generated_confidences)
    evidence.doubt += (1 - confidence) / static_cast<double>(generated.size());
  return evidence;
}

}  // namespace detail

/// `completion` was made with `prior` and the same `up`.
template <GeometryBackend B>
TraitEstimate estimate_traits(B& backend, const Prior& prior, const Completion& completion, Axis up = Axis::z) {
  TraitEstimate estimate;
  estimate.before = detail::traits_of(backend, detail::measured_points(completion), up);
  estimate.after = completion.confidences.empty()
                       ? estimate.before
                       : detail::traits_of(backend, {completion.points, completion.stray_indices}, up);
  estimate.low = estimate.high = detail::scaled({}, std::numeric_limits<double>::quiet_NaN());
  const bool refined = prior.refines() && prior.weights->contains(Calibration::refined_traits_tensor);
  const char* const name = refined ? Calibration::refined_traits_tensor : Calibration::traits_tensor;
  if (completion.status != Status::completed || !prior.weights->contains(name)) return estimate;

  const Size inputs = detail::TraitEvidence::input_count(refined);
  const Tensor models = Calibration::find(prior, name, {2 * std::ssize(trait_names), inputs + 1, {}});
  const detail::TraitEvidence evidence = detail::trait_evidence(backend, completion, up);
  for (Size i = 0; i < std::ssize(trait_names); ++i) {
    const auto trait = trait_names[i].member;
    const detail::TraitEvidence::Inputs values = evidence.inputs(trait);
    const auto bound = [&](Size row) {
      return evidence.possible.*trait * std::exp(Calibration::apply(models, row, std::span(values).first(inputs)));
    };
    std::tie(estimate.low.*trait, estimate.high.*trait) =
        std::minmax({bound(2 * i), bound(2 * i + 1), estimate.after.*trait});
  }
  return estimate;
}

}  // namespace mrc
