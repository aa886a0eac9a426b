#pragma once

#include "mrc/autodiff/clouds.hpp"
#include "mrc/models/sparse/network.hpp"

namespace mrc {

template <Backend B>
struct SparseLoss {
  Var<B> branching;   ///< How badly each level foresees the next: a loss at every resolution, as in the paper.
  Var<B> position;    ///< How far new points are from the true points nearest to their cells.
  Var<B> confidence;  ///< How badly they judge how far off they are.

  Var<B> total() const { return branching + position + confidence; }
};

namespace detail {

template <class T>
struct IsPresent {
  const Index* rows;
  T* out;

  MRC_HOST_DEVICE void operator()(Size i) const { out[i] = rows[i] != no_index ? 1 : 0; }
};

template <Backend B>
Var<B> entropies(Var<B> logits, Var<B> labels) {
  return softplus(logits) - logits * labels;
}

template <Backend B>
Var<B> total(Var<B> x) {
  return row_sums(reshape(x, 1, x.size()));
}

}  // namespace detail

/// `truth` holds the points of `tree`. Each sum is over the true cells of its level, so that keeping more cells never
/// lowers it.
template <Backend B>
SparseLoss<B> sparse_loss(const SparseOutput<B>& output, const CellTree& tree, const Clouds<B>& truth) {
  using T = B::Scalar;
  Tape<B>& tape = *truth.xyz.tape;
  Var<B> branching = tape.filled(1, 1, 0);
  double weight = 0.5;  // The few coarse cells would otherwise be learnt by heart.
  for (Size depth = std::ssize(output.branches); depth > 0; --depth) {
    const auto& [logits, in_truth] = output.branches[depth - 1];
    const Var<B> labels = tape.variable(tape.matrix(logits.rows, logits.cols));
    tape.backend().for_each(detail::IsPresent<T>{in_truth, labels.data}, labels.size());
    branching = add_scaled(branching, weight / static_cast<double>(tree.rows[depth]),
                           detail::total(detail::entropies(logits, labels)));
    weight *= 0.7;
  }

  const auto squares = [&](Var<B> points, Var<B> from) {
    return row_sums(square(points - knn(Clouds<B>{from}, truth, 1).xyz));
  };
  const double per_cell = 1 / static_cast<double>(tree.rows.back());
  // The logarithm makes a point choose one of two possible surfaces, rather than lie between them.
  const Var<B> misses = log(affine(squares(output.points, output.centres), 2, 1));
  const Var<B> placed = detach(output.points);

  const Size count = std::ssize(cell_tolerances);
  const Var<B> tolerances = repeat(upload_floats(tape, cell_tolerances.data(), 1, count), placed.rows);
  const Var<B> errors = reshape(repeat(sqrt(squares(placed, placed)), count), placed.rows, count);
  const Var<B> misjudged = row_sums(detail::entropies(output.logits, below(errors - tolerances, 0)));
  return {branching, 0.5 * per_cell * detail::total(misses * output.importance),
          0.7 * per_cell * detail::total(misjudged * output.importance)};
}

}  // namespace mrc
