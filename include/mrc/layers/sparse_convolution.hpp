#pragma once

#include <string>

#include "mrc/autodiff/convolve.hpp"
#include "mrc/autodiff/rowwise.hpp"
#include "mrc/layers/dense.hpp"

namespace mrc {

/// A weight matrix for each tap of a stencil, and no bias.
template <Backend B>
struct SparseConvolution {
  Matrix<typename B::Scalar> weights;

  /// `present` is how many of the taps a row usually has.
  SparseConvolution(Parameters<B>& parameters, const std::string& name, Size inputs, Size outputs, Size taps = 1,
                    Size present = 1)
      : weights(parameters.add(name + ".weights", taps * inputs, outputs, 1.5 * initial_bound(present * inputs))) {}

  MRC_NOINLINE Var<B> operator()(Var<B> x, const Stencil& stencil, const Epilogue<B>& epilogue = {}) const {
    return convolve(x, x.tape->variable(weights), stencil, epilogue);
  }
};

/// A residual block of submanifold convolution (Graham et al., 2018): each cell hears the cells that touch it.
template <Backend B>
class SparseBlock {
 public:
  SparseBlock(Parameters<B>& parameters, const std::string& name, Size width)
      : hear_(parameters, name + ".hear", width, width, neighbourhood, 12),
        bias_(parameters.add(name + ".bias", 1, width)),
        mix_(parameters, name + ".mix", width, width) {}

  Var<B> operator()(Var<B> x, const CellLevel& level) const {
    const Var<B> heard = hear_(normalise_rows(x), level.around(), {.bias = x.tape->variable(bias_), .leaky = true});
    return mix_(heard, Stencil::pointwise(x.rows), {.residual = x});
  }

 private:
  SparseConvolution<B> hear_;
  Matrix<typename B::Scalar> bias_;
  SparseConvolution<B> mix_;
};

}  // namespace mrc
