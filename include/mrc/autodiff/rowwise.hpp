#pragma once

// Fused ops on whole rows. Differentiating one of them twice throws std::invalid_argument.

#include "mrc/autodiff/elementwise.hpp"
#include "mrc/autodiff/row_functions.hpp"

namespace mrc {
namespace detail {

template <Backend B>
Var<B> record_pinned_rows(Var<B> x, Matrix<typename B::Scalar> out, const typename B::Scalar* scales) {
  return x.tape->record_unary(x, out, [=](Var<B> g, Var<B> y) {
    const auto gradient = x.tape->matrix(x.rows, x.cols);
    x.backend().for_each_row(PinnedRowGradient<typename B::Scalar>{y.data, g.data, gradient.data, scales, x.cols},
                             x.rows, x.cols);
    return fused_gradient(gradient, x, g);
  });
}

}  // namespace detail

/// Scales each row to a root mean square of 1.
template <Backend B>
Var<B> normalise_rows(Var<B> x) {
  const auto out = x.tape->matrix(x.rows, x.cols), scales = x.tape->matrix(x.rows, 1);
  x.backend().for_each_row(detail::Normalise<typename B::Scalar>{x.data, out.data, scales.data, x.cols}, x.rows,
                           x.cols);
  return detail::record_pinned_rows(x, out, scales.data);
}

/// The softmax of each row. `distances` has a matrix for each of `clouds`, and x then has one for each cloud and head
/// of attention. Head h first subtracts 2 h (h + 1) times the distances, so later heads look nearer. They get no
/// gradient.
template <Backend B>
Var<B> softmax_rows(Var<B> x, Matrix<typename B::Scalar> distances = {}, Size clouds = 1) {
  const Size period = distances.data != nullptr ? distances.rows : x.rows;
  detail::require(
      (distances.data == nullptr || distances.cols == x.cols) && x.rows % period == 0 && period % clouds == 0,
      "softmax_rows: distances of ", distances.rows, " x ", distances.cols, " do not tile ", x.rows, " x ", x.cols,
      " in ", clouds, " clouds");
  const auto out = x.tape->matrix(x.rows, x.cols);
  x.backend().for_each_row(
      detail::Softmax<typename B::Scalar>{x.data, out.data, x.cols, distances.data, x.rows / period, period / clouds},
      x.rows, 3 * x.cols);
  return detail::record_pinned_rows(x, out, nullptr);
}

/// Each column's maximum over each run of `times` rows. On a tie the first row gets the gradient.
template <Backend B>
Var<B> max_rows(Var<B> x, Size times) {
  using T = B::Scalar;
  detail::require(times > 0 && x.rows % times == 0, "max_rows: cannot cut ", x.rows, " rows into runs of ", times);
  const auto out = x.tape->matrix(x.rows / times, x.cols), owners = x.tape->matrix(out.rows, x.cols);
  x.backend().for_each_row(detail::MaxRows<T>{x.data, out.data, owners.data, times, x.cols}, out.rows, times * x.cols);
  return x.tape->record_unary(x, out, [=](Var<B> g, Var<B>) {
    const auto gradient = x.tape->matrix(x.rows, x.cols);
    x.backend().for_each_row(detail::MaxRowsGradient<T>{g.data, owners.data, gradient.data, times, x.cols}, g.rows,
                             times * x.cols);
    return detail::fused_gradient(gradient, x, g);
  });
}

}  // namespace mrc
