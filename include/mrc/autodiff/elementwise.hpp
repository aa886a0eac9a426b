#pragma once

// Ops on each value alone. Two operands must have the same shape; see `repeat` in rearrange.hpp.

#include "mrc/autodiff/tape.hpp"

namespace mrc {
namespace detail {

template <Backend B, class Function, class... Others>
Matrix<typename B::Scalar> apply(Function function, const Var<B>& x, const Others&... others) {
  (require(others.rows == x.rows && others.cols == x.cols, "elementwise op: expected ", x.rows, " x ", x.cols, ", got ",
           others.rows, " x ", others.cols),
   ...);
  const auto out = x.tape->matrix(x.rows, x.cols);
  x.backend().map(function, out.size(), out.data, x.data, others.data...);
  return out;
}

/// A gradient that a fused kernel has computed from `a` and `b`, and so has no derivative on the tape.
template <Backend B>
Var<B> fused_gradient(Matrix<typename B::Scalar> value, Var<B> a, Var<B> b) {
  return a.tape->record(value, {a, b},
                        [](Var<B>, Var<B>) { require(false, "a fused op cannot be differentiated twice"); });
}

}  // namespace detail

/// factor * x + shift
template <Backend B>
Var<B> affine(Var<B> x, double factor, double shift) {
  using T = B::Scalar;
  const auto out = detail::apply(detail::Affine<T>{static_cast<T>(factor), static_cast<T>(shift)}, x);
  return x.tape->record_unary(x, out, [=](Var<B> g, Var<B>) { return factor * g; });
}

template <Backend B>
Var<B> operator*(double factor, Var<B> x) {
  return factor == 1 ? x : affine(x, factor, 0);
}

template <Backend B>
Var<B> operator-(Var<B> x, double shift) {
  return affine(x, 1, -shift);
}

/// a + factor * b
template <Backend B>
Var<B> add_scaled(Var<B> a, double factor, Var<B> b) {
  using T = B::Scalar;
  return a.tape->record(detail::apply(detail::AddScaled<T>{static_cast<T>(factor)}, a, b), {a, b},
                        [=](Var<B> g, Var<B>) {
                          a.tape->give(a, [&] { return g; });
                          a.tape->give(b, [&] { return factor * g; });
                        });
}

template <Backend B>
Var<B> operator+(Var<B> a, Var<B> b) {
  return add_scaled(a, 1, b);
}

template <Backend B>
Var<B> operator-(Var<B> a, Var<B> b) {
  return add_scaled(a, -1, b);
}

template <Backend B>
Var<B> operator*(Var<B> a, Var<B> b) {
  return a.tape->record(detail::apply(detail::Multiply{}, a, b), {a, b}, [=](Var<B> g, Var<B>) {
    a.tape->give(a, [&] { return g * b; });
    a.tape->give(b, [&] { return g * a; });
  });
}

template <Backend B>
Var<B> square(Var<B> x) {
  return x * x;
}

/// 1 / x, and 0 where x is 0.
template <Backend B>
Var<B> reciprocal(Var<B> x) {
  return x.tape->record_unary(x, detail::apply(detail::Reciprocal{}, x),
                              [=](Var<B> g, Var<B> y) { return -1 * (g * y * y); });
}

/// Its gradient at 0 is 0, so coincident points do not poison a loss.
template <Backend B>
Var<B> sqrt(Var<B> x) {
  return x.tape->record_unary(x, detail::apply(detail::Root{}, x),
                              [=](Var<B> g, Var<B> y) { return 0.5 * (g * reciprocal(y)); });
}

template <Backend B>
Var<B> log(Var<B> x) {
  return x.tape->record_unary(x, detail::apply(detail::Logarithm{}, x),
                              [=](Var<B> g, Var<B>) { return g * reciprocal(x); });
}

template <Backend B>
Var<B> abs(Var<B> x) {
  return x * x.tape->variable(detail::apply(detail::Sign{}, x));
}

/// x times the slope of leaky ReLU at `by`. That slope is piecewise constant, so `by` gets no gradient.
template <Backend B>
Var<B> gate(Var<B> x, Var<B> by) {
  return x.tape->record_unary(x, detail::apply(detail::Gate<typename B::Scalar>{}, x, by),
                              [=](Var<B> g, Var<B>) { return gate(g, by); });
}

template <Backend B>
Var<B> leaky_relu(Var<B> x) {
  return gate(x, x);
}

template <Backend B>
Var<B> sigmoid(Var<B> x) {
  return x.tape->record_unary(x, detail::apply(detail::Sigmoid{}, x),
                              [=](Var<B> g, Var<B> y) { return g * y * affine(y, -1, 1); });
}

/// log(1 + exp(x))
template <Backend B>
Var<B> softplus(Var<B> x) {
  return x.tape->record_unary(x, detail::apply(detail::Softplus{}, x),
                              [=](Var<B> g, Var<B>) { return g * sigmoid(x); });
}

/// 1 where x is below the limit, else 0.
template <Backend B>
Var<B> below(Var<B> x, double limit) {
  using T = B::Scalar;
  return x.tape->variable(detail::apply(detail::Below<T>{static_cast<T>(limit)}, x));
}

/// Copies x into a matrix of its size, off the tape.
template <Backend B>
void assign(Matrix<typename B::Scalar> to, const Var<B>& x) {
  detail::require(to.size() == x.size(), "assign: expected ", to.size(), " values, got ", x.size());
  x.backend().map(detail::Affine<typename B::Scalar>{}, x.size(), to.data, x.data);
}

/// The same values with no history.
template <Backend B>
Var<B> detach(Var<B> x) {
  return x.tape->variable(detail::apply(detail::Affine<typename B::Scalar>{}, x));
}

}  // namespace mrc
