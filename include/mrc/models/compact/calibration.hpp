#pragma once

// Small logistic models that a prior carries beside its networks: how likely a point is to be right, and whether a
// scan is of another kind than the prior's. calibrate.hpp fits them.

#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "mrc/models/compact/views.hpp"

namespace mrc {

using Evidence = std::array<float, 7>;

/// What speaks for one point of a consensus, which is `gap` from the scan.
inline Evidence evidence(const Consensus& consensus, Size point, float gap) {
  const float agreement = consensus.agreements[point];
  return {consensus.logits[point],
          consensus.log_errors[point],
          std::log(agreement + 0.02F),
          std::log(1.02F - agreement),
          std::log(gap / static_cast<float>(consensus.diagonal) + 0.01F),
          std::log(consensus.reaches[point] / static_cast<float>(consensus.diagonal) + 0.003F),
          consensus.mean_log_error};
}

class Calibration {
 public:
  /// Each row of these tensors is a model's weights and then its bias.
  static constexpr const char* confidence_tensor = "calibration.confidence";  ///< For one view, then for several.
  static constexpr const char* foreign_tensor = "calibration.foreign";        ///< One for each kind that it can tell.
  /// For each trait, the low and the high end of its interval. See trait_estimate.hpp.
  static constexpr const char* traits_tensor = "calibration.traits";
  static constexpr const char* refined_traits_tensor = "calibration.refined_traits";  ///< With a sparse model.
  /// A row for each shape that sampling blends: its latent, centres and tokens.
  static constexpr const char* shapes_tensor = "calibration.shapes";

  /// A checkpoint has no calibration: it trusts the decoder's own confidence and refuses nothing.
  explicit Calibration(const Prior& prior)
      : confidence_(find(prior, confidence_tensor, {2, 8, {1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}})),
        foreign_(find(prior, foreign_tensor, {0, 2 * prior.compact().model.width + 1, {}})) {}

  float confidence(const Evidence& evidence, Size views) const {
    // Held-out clouds are more like the training set than a user's are, so their odds are too bold.
    constexpr float caution = 0.7F;
    return 1 / (1 + std::exp(-caution * apply(confidence_, views > 1 ? 1 : 0, evidence)));
  }

  bool is_foreign(std::span<const float> summary) const {
    for (Size kind = 0; kind < foreign_.rows; ++kind) {
      if (apply(foreign_, kind, summary) > 0) return true;
    }
    return false;
  }

  static float apply(const Tensor& models, Size row, std::span<const float> inputs) {
    const float* weights = models.values.data() + row * models.cols;
    return std::inner_product(inputs.begin(), inputs.end(), weights, weights[inputs.size()]);
  }

  /// The named tensor, which must be at least as tall as `otherwise` and as wide, or else `otherwise`.
  static Tensor find(const Prior& prior, const char* name, Tensor otherwise) {
    const auto found = prior.weights->find(name);
    if (found == prior.weights->end()) return otherwise;
    if (found->second.rows < otherwise.rows || found->second.cols != otherwise.cols) {
      throw Error(detail::join("the tensor ", name, " does not fit the model"));
    }
    return found->second;
  }

 private:
  Tensor confidence_, foreign_;
};

}  // namespace mrc
