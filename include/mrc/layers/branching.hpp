#pragma once

#include <cmath>
#include <string>

#include "mrc/autodiff/matmul.hpp"
#include "mrc/autodiff/parameters.hpp"

namespace mrc {

/// The branching upsampler: child = leaky(parent B[child]), with one width x width matrix for each child.
///
/// The features of a tree's level are stored node after node, with one row for each tree of the batch, and a parent's
/// children are adjacent. So each child's matrix and rows are contiguous, and a child that the mask hides is skipped
/// as a whole by the backward pass.
template <Backend B>
class Branching {
 public:
  Branching(Parameters<B>& parameters, const std::string& name, Size parents, Size degree, Size width)
      : children_(parents * degree),
        degree_(degree),
        weights_(parameters.add(name, children_ * width, width,
                                std::sqrt(12 / static_cast<double>((width + parents) * degree * width)))) {}

  Var<B> operator()(Var<B> parents) const {
    return matmul(parents, parents.tape->variable(weights_), {.groups = children_, .sharing = degree_, .leaky = true});
  }

 private:
  Size children_, degree_;
  Matrix<typename B::Scalar> weights_;
};

}  // namespace mrc
