#pragma once

// The step after `calibrate` that gives a compact prior its trait intervals. This header needs Qhull.

#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "mrc/completion/quantile_fit.hpp"
#include "mrc/completion/trait_estimate.hpp"
#include "mrc/training/examples.hpp"

namespace mrc {

/// A calibrated compact prior with trait intervals, fitted on `scans` scans of its held-out clouds. It gets none if
/// no cloud is held out, or too few scans can be completed.
template <Backend B>
Prior calibrate_traits(B& backend, Prior prior, const Dataset& data, Size scans = 300) {
  constexpr Size fewest_scans = 20;
  detail::require(scans >= fewest_scans, "calibrate_traits: expected ", fewest_scans, " or more scans, got ", scans);
  if (!data.has_held_out()) return prior;
  const CompactTraining& training = prior.compact().training;
  Random random(training.seed, ~std::uint64_t{1});
  const bool refined = prior.refines() && data.keeps_dense_clouds();
  Prior used = prior;
  if (!refined) used.sparse.reset();
  Completer completer(backend, used, {.added_points = 0, .views = 4, .refuse_foreign = false});
  const auto draw = [&](Size i) -> DenseScan {
    const Size index = data.draw(random, Dataset::Part::held_out);
    // The compact model's scans lack more, and a user's may be of either kind.
    if (refined && i % 3 != 0) return make_dense_example(data, index, training, random);
    Example example = make_example(data, index, training, random);
    return {std::move(example.truth), std::move(example.scan.points)};
  };
  // An aligned prior takes scans only where its data was.
  const auto placed = [&](const std::vector<Point<float>>& cloud) { return prior.data.frame.leave(cloud); };

  constexpr std::size_t inputs = std::tuple_size_v<detail::TraitEvidence::Inputs>;
  std::array<QuantileFit<inputs>, trait_names.size()> fits;
  Size completed = 0;
  for (Size i = 0; i < scans; ++i) {
    const DenseScan example = draw(i);
    Completion completion;
    try {
      completion = completer(points(placed(example.points)));
    } catch (const UnusableCloud&) {
      continue;  // Too little of the shape was left in the scan.
    }
    ++completed;
    const Traits truth = detail::traits_of(backend, {placed(example.truth)}, Axis::z);
    const detail::TraitEvidence evidence = detail::trait_evidence(backend, completion, Axis::z);
    for (std::size_t t = 0; t < fits.size(); ++t) {
      const auto trait = trait_names[t].member;
      fits[t].add(evidence.inputs(trait), evidence.log_share(truth, trait));
    }
  }
  if (completed < fewest_scans) return prior;

  const Size kept = detail::TraitEvidence::input_count(refined);
  Tensor models{2 * std::ssize(fits), kept + 1, {}};
  for (const QuantileFit<inputs>& fit : fits) {
    for (const double share : {0.1, 0.9}) {
      const auto model = fit.solve(share);
      for (Size i = 0; i < kept; ++i) models.values.push_back(static_cast<float>(model[i]));
      models.values.push_back(static_cast<float>(model.back()));
    }
  }
  NamedTensors weights = *prior.weights;
  weights[refined ? Calibration::refined_traits_tensor : Calibration::traits_tensor] = std::move(models);
  prior.weights = std::make_shared<const NamedTensors>(std::move(weights));
  return prior;
}

}  // namespace mrc
