#pragma once

#include <span>
#include <string>
#include <vector>

#include "mrc/autodiff/clouds.hpp"
#include "mrc/autodiff/winners.hpp"
#include "mrc/layers/dense.hpp"

namespace mrc {

/// Dense layers with leaky ReLU on each point, then each channel's maximum over the points.
///
/// Only a point that wins a channel has a gradient. So one fused kernel finds the winners, and just those go through
/// the layers again on the tape, where they can be differentiated to any order.
template <Backend B>
class PointNet {
 public:
  using T = B::Scalar;

  /// `widths` are the layers' outputs; the last is the number of features.
  PointNet(Parameters<B>& parameters, const std::string& name, std::span<const Size> widths) {
    Size inputs = 3;
    for (const Size outputs : widths.first(widths.size() - 1)) {
      const Dense<B>& layer =
          hidden_.emplace_back(parameters, detail::join(name, ".point.", hidden_.size()), inputs, outputs);
      layers_.push_back({layer.weights.data, layer.bias.data, inputs, outputs});
      inputs = outputs;
    }
    weights_ = parameters.add(name + ".pooled.weights", widths.back(), inputs, initial_bound(inputs));
    bias_ = parameters.add(name + ".pooled.bias", 1, widths.back(), initial_bound(inputs));
    layers_.push_back({weights_.data, bias_.data, inputs, widths.back()});
  }

  /// clouds x features
  Var<B> operator()(const Clouds<B>& clouds) const {
    Tape<B>& tape = *clouds.xyz.tape;
    const Size channels = weights_.rows;
    const auto indices = [&] { return tape.template take<Index>(clouds.count * channels); };
    Index *const strongest = indices(), *const rows = indices(), *const row_of = indices();
    tape.backend().strongest_points(clouds.view(), layers_, strongest);
    const Size listed = tape.backend().list_winners(clouds.count, channels, clouds.size(), strongest, rows, row_of);

    Var<B> activations = gather(clouds.xyz, rows, listed);
    for (const Dense<B>& layer : hidden_) activations = layer(activations);
    const Winners winners{row_of, clouds.count, channels, listed, weights_.cols};
    const Var<B> pooled = winner_features(winners, activations, tape.variable(weights_));
    return leaky_relu(pooled + repeat(tape.variable(bias_), clouds.count));
  }

 private:
  std::vector<Dense<B>> hidden_;
  Matrix<T> weights_, bias_;
  std::vector<PointLayer<T>> layers_;
};

}  // namespace mrc
