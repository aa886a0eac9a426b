#pragma once

#include <span>
#include <string>
#include <vector>

#include "mrc/layers/dense.hpp"

namespace mrc {

/// The tree graph convolution: out = child U V + the sum over the child's ancestors a of h(a) A[level of a].
/// With an activation it also adds a bias for each position among siblings. Rows are laid out as in `Branching`.
template <Backend B>
class TreeConvolution {
 public:
  /// `widths` are those of the ancestors' levels, root first. Children are as wide as their parents.
  TreeConvolution(Parameters<B>& parameters, const std::string& name, std::span<const Size> widths, Size degree,
                  Size support, Size outputs, Activation activation) {
    const Size width = widths.back(), hidden = support * width;
    for (const Size inputs : widths) {
      ancestors_.push_back(
          parameters.add(detail::join(name, ".ancestor.", ancestors_.size()), inputs, outputs, initial_bound(inputs)));
    }
    u_ = parameters.add(name + ".u", width, hidden, initial_bound(width));
    v_ = parameters.add(name + ".v", hidden, outputs, initial_bound(hidden));
    if (activation == Activation::leaky_relu)
      bias_ = parameters.add(name + ".bias", degree, outputs, initial_bound(outputs));
  }

  Var<B> operator()(Var<B> children, std::span<const Var<B>> ancestors) const {
    Tape<B>& tape = *children.tape;
    const Size batch = ancestors.front().rows;
    const auto hand_down = [&](Var<B> from, Var<B> to) { return repeat(from, to.rows / from.rows, batch) + to; };

    Var<B> inherited = matmul(ancestors[0], tape.variable(ancestors_[0]));
    for (std::size_t level = 1; level < ancestors_.size(); ++level) {
      inherited = hand_down(inherited, matmul(ancestors[level], tape.variable(ancestors_[level])));
    }
    const Var<B> out = hand_down(inherited, own_term(children));
    if (bias_.data == nullptr) return out;
    const Var<B> siblings = repeat(tape.variable(bias_), batch);
    return leaky_relu(out + repeat(siblings, out.rows / siblings.rows, siblings.rows));
  }

 private:
  /// Nothing stands between U and V, so the product is taken in whichever order is cheaper.
  Var<B> own_term(Var<B> children) const {
    const Var<B> u = children.tape->variable(u_), v = children.tape->variable(v_);
    const bool merge = (u.size() + children.size()) * v.cols < children.rows * (u.size() + v.size());
    return merge ? matmul(children, matmul(u, v)) : matmul(matmul(children, u), v);
  }

  std::vector<Matrix<typename B::Scalar>> ancestors_;
  Matrix<typename B::Scalar> u_, v_, bias_;
};

}  // namespace mrc
