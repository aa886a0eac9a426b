#pragma once

#include <cmath>
#include <string>

#include "mrc/autodiff/matmul.hpp"
#include "mrc/autodiff/parameters.hpp"

namespace mrc {

/// The usual range for a layer's first weights.
inline double initial_bound(Size inputs) { return 1 / std::sqrt(static_cast<double>(inputs)); }

enum class Activation { none, leaky_relu };

/// x W + b on each row.
template <Backend B>
struct Dense {
  Matrix<typename B::Scalar> weights, bias;
  Activation activation;

  Dense(Parameters<B>& parameters, const std::string& name, Size inputs, Size outputs,
        Activation activation = Activation::leaky_relu)
      : weights(parameters.add(name + ".weights", inputs, outputs, initial_bound(inputs))),
        bias(parameters.add(name + ".bias", 1, outputs, initial_bound(inputs))),
        activation(activation) {}

  MRC_NOINLINE Var<B> operator()(Var<B> x) const {
    return matmul(x, x.tape->variable(weights), {.leaky = activation == Activation::leaky_relu},
                  x.tape->variable(bias));
  }
};

}  // namespace mrc
