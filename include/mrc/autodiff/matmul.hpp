#pragma once

#include "mrc/autodiff/rearrange.hpp"

namespace mrc {

/// See `Product`. Both operands hold their groups' matrices one under another.
struct MatmulOptions {
  bool transpose_a = false;
  bool transpose_b = false;
  Size groups = 1;
  Size sharing = 1;
  bool leaky = false;
};

namespace detail {

template <Backend B>
Product<typename B::Scalar> describe_product(const Var<B>& a, const Var<B>& b, const MatmulOptions& options) {
  require(options.groups > 0 && options.sharing > 0 && options.groups % options.sharing == 0 &&
              a.rows % (options.groups / options.sharing) == 0 && b.rows % options.groups == 0,
          "matmul: cannot cut ", a.rows, " and ", b.rows, " rows into ", options.groups, " groups");
  const Size a_rows = a.rows / (options.groups / options.sharing), b_rows = b.rows / options.groups;
  const Size depth = options.transpose_a ? a_rows : a.cols, b_depth = options.transpose_b ? b.cols : b_rows;
  require(depth == b_depth, "matmul: expected equal inner sizes, got ", depth, " and ", b_depth);
  return {.a = a.data,
          .b = b.data,
          .rows = options.transpose_a ? a.cols : a_rows,
          .depth = depth,
          .cols = options.transpose_b ? b_rows : b.cols,
          .transpose_a = options.transpose_a,
          .transpose_b = options.transpose_b,
          .groups = options.groups,
          .sharing = options.sharing,
          .leaky = options.leaky};
}

/// With few rows the weights' gradient is a short sum of outer products, cheaper to form on the fly than to store.
template <class T>
bool suits_fused_descent(const Product<T>& product) {
  constexpr Size most_rows = 32;
  return !product.transpose_a && !product.transpose_b && (product.groups > 1 || product.rows <= most_rows);
}

/// Hands g, the gradient of a b, to both factors.
template <Backend B>
void differentiate_product(Var<B> a, Var<B> b, const MatmulOptions& options, Var<B> g) {
  Tape<B>& tape = *a.tape;
  const auto product = describe_product(a, b, options);
  const Size groups = options.groups, sharing = options.sharing, a_rows = a.rows / (groups / sharing);
  if (const auto* descent = suits_fused_descent(product) ? tape.take_offer(b) : nullptr) {
    const auto a_gradient = tape.matrix(a.rows * sharing, a.cols);
    tape.backend().descend_through(product, *descent, g.data, a_gradient.data);
    tape.give(a, [&] { return sum_blocks(tape.variable(a_gradient), sharing, a_rows); });
    return;
  }
  const bool flip_a = options.transpose_a, flip_b = options.transpose_b;
  tape.give(a, [&] {
    const Var<B> each = flip_a ? matmul(b, g, {flip_b, true, groups}) : matmul(g, b, {false, !flip_b, groups});
    return sum_blocks(each, sharing, a_rows);
  });
  tape.give(b, [&] {
    const Var<B> each = repeat(a, sharing, a_rows);
    return flip_b ? matmul(g, each, {true, flip_a, groups}) : matmul(each, g, {!flip_a, false, groups});
  });
}

}  // namespace detail

/// a b, plus `bias` (1 x cols) on every row if there is one, then leaky ReLU if asked for, in one kernel.
template <Backend B>
Var<B> matmul(Var<B> a, Var<B> b, MatmulOptions options = {}, Var<B> bias = {}) {
  auto product = detail::describe_product(a, b, options);
  detail::require(bias.tape == nullptr || (bias.rows == 1 && bias.cols == product.cols),
                  "matmul: expected a bias of 1 x ", product.cols, ", got ", bias.rows, " x ", bias.cols);
  const auto out = a.tape->matrix(product.groups * product.rows, product.cols);
  product.out = out.data;
  product.bias = bias.data;
  a.backend().multiply(product);
  return a.tape->record(out, {a, b, bias}, [=](Var<B> g, Var<B> y) {
    if (options.leaky) g = gate(g, y);
    a.tape->give(bias, [&] { return sum_blocks(g, g.rows); });
    detail::differentiate_product(a, b, options, g);
  });
}

}  // namespace mrc
