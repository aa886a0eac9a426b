#pragma once

// How far the compact model's answer is from the complete cloud that its scan was made of.

#include <algorithm>

#include "mrc/autodiff/logistic.hpp"
#include "mrc/models/compact/decoder.hpp"

namespace mrc {

/// A generated point is right if it is this near the true surface, in diagonals of the true shape's box.
inline constexpr double right_distance = 0.03;
/// Errors much below this are the sampling of the true cloud, so it is added before taking their logarithm.
inline constexpr double finest_error = 0.003;

template <Backend B>
struct Truth {
  Clouds<B> clouds;
  Var<B> hidden;  ///< For each point: 1 if the scan lacks it, else 0.
  Var<B> units;   ///< For each cloud: 1 / the diagonal of its box.
};

template <Backend B>
struct CompletionLoss {
  Var<B> reconstruction;  ///< CD-P at each resolution, in diagonals.
  Var<B> confidence;      ///< How badly the points judge whether they are right, and how far off they are.

  Var<B> total() const { return add_scaled(reconstruction, 0.02, confidence); }
};

template <Backend B>
CompletionLoss<B> completion_loss(const DecoderOutput<B>& output, const Truth<B>& truth,
                                  const CompactTraining& settings) {
  const auto distances = [&](const Clouds<B>& from, const Clouds<B>& to) {
    return scale_parts(row_norms(from.xyz - knn(from, to, 1).xyz), truth.units);
  };
  const Var<B> strays = distances(output.levels[0], truth.clouds), gaps = distances(truth.clouds, output.levels[0]);
  Var<B> reconstruction = 0.5 * (mean(strays) + mean(gaps * affine(truth.hidden, settings.hidden_weight - 1, 1)));

  Clouds<B> coarse = truth.clouds;
  for (Size level = 1; level < settings.resolutions; ++level) {
    const Size count = std::min(2 * output.levels[level].size(), coarse.size());
    coarse = level == 1 ? farthest_points(coarse, count) : leading_points(coarse, count);
    const Var<B> losses = chamfer(output.levels[level], coarse, ChamferKind::plain) * truth.units;
    reconstruction = add_scaled(reconstruction, 1.0 / (1 << level), mean(losses));
  }
  const Var<B> log_errors = detach(log(affine(strays, 1, finest_error)));
  return {reconstruction, cross_entropy(output.logits, below(strays, right_distance)) +
                              0.5 * mean(abs(output.log_errors - log_errors))};
}

}  // namespace mrc
