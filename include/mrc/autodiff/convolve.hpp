#pragma once

#include "mrc/autodiff/cell_levels.hpp"
#include "mrc/autodiff/rearrange.hpp"

namespace mrc {

/// What a convolution adds to its sums, and then does to them.
template <Backend B>
struct Epilogue {
  Var<B> bias = {};
  Var<B> residual = {};
  bool leaky = false;
};

namespace detail {

/// Each tap's weights transposed, at the place of that tap in the backward table. An item is a row of the result.
template <class T>
struct TransposeTaps {
  const T* in;
  T* out;
  Size taps, inputs, outputs;
  bool mirrored;

  MRC_HOST_DEVICE void operator()(Size row) const {
    const Size tap = mirrored ? taps - 1 - row / outputs : row / outputs;
    for (Size i = 0; i < inputs; ++i) out[row * inputs + i] = in[(tap * inputs + i) * outputs + row % outputs];
  }
};

/// Hands g, the gradient of a convolution's sums, to its input and its weights.
template <Backend B>
void differentiate_convolution(Var<B> x, Var<B> weights, const Stencil& stencil, Var<B> g) {
  using T = B::Scalar;
  Tape<B>& tape = *x.tape;
  const Size taps = stencil.forward.taps;
  tape.give(x, [&] {
    const Matrix<T> transposed = tape.matrix(taps * g.cols, x.cols), out = tape.matrix(x.rows, x.cols);
    tape.backend().for_each(TransposeTaps<T>{weights.data, transposed.data, taps, x.cols, g.cols, stencil.mirrored},
                            transposed.rows);
    tape.backend().convolve({stencil.backward, g.data, g.cols, x.cols, transposed.data}, out.data);
    return fused_gradient(out, weights, g);
  });
  tape.give(weights, [&] {
    const Matrix<T> out = tape.matrix(weights.rows, weights.cols);
    tape.backend().correlate({stencil.forward, x.data, x.cols, g.cols}, g.data, out.data);
    return fused_gradient(out, x, g);
  });
}

}  // namespace detail

/// A sparse convolution; see `Convolution`. The weights are each tap's inputs x outputs, one under another, and both
/// widths are multiples of 16. Differentiating it twice throws std::invalid_argument.
template <Backend B>
Var<B> convolve(Var<B> x, Var<B> weights, const Stencil& stencil, const Epilogue<B>& epilogue = {}) {
  const Var<B> bias = epilogue.bias, residual = epilogue.residual;
  const bool leaky = epilogue.leaky;
  detail::require(x.cols % sparse_width_unit == 0 && weights.cols % sparse_width_unit == 0,
                  "convolve: expected widths that are multiples of 16, got ", x.cols, " and ", weights.cols);
  detail::require(x.rows == stencil.backward.rows && weights.rows == stencil.forward.taps * x.cols,
                  "convolve: expected ", stencil.backward.rows, " rows of input and ", stencil.forward.taps * x.cols,
                  " of weights, got ", x.rows, " and ", weights.rows);
  const auto out = x.tape->matrix(stencil.forward.rows, weights.cols);
  detail::require((bias.tape == nullptr || bias.size() == out.cols) &&
                      (residual.tape == nullptr || (residual.rows == out.rows && residual.cols == out.cols)),
                  "convolve: the bias or the residual does not fit ", out.rows, " x ", out.cols);
  x.backend().convolve({stencil.forward, x.data, x.cols, out.cols, weights.data, bias.data, residual.data, leaky},
                       out.data);
  return x.tape->record(out, {x, weights, bias, residual}, [=](Var<B> g, Var<B> y) {
    if (leaky) g = gate(g, y);
    x.tape->give(residual, [&] { return g; });
    x.tape->give(bias, [&] { return sum_blocks(g, g.rows); });
    detail::differentiate_convolution(x, weights, stencil, g);
  });
}

}  // namespace mrc
