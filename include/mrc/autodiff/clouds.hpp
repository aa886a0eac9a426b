#pragma once

// The geometry kernels as ops. No gradient flows through a choice of points, only through the points chosen.

#include "mrc/autodiff/rearrange.hpp"

namespace mrc {

/// A batch of clouds on a tape, one under another.
template <Backend B>
struct Clouds {
  Var<B> xyz;
  Size count = 1;
  const Index* lengths = nullptr;  ///< As in `Points`: a masked cloud keeps its shape, and so can be replayed.

  Size size() const { return xyz.rows / count; }

  MRC_NOINLINE Points<typename B::Scalar> view() const {
    detail::require(xyz.cols == 3 && count > 0 && xyz.rows >= count && xyz.rows % count == 0, "Clouds: cannot read ",
                    xyz.rows, " x ", xyz.cols, " as ", count, " clouds");
    return {xyz.data, size(), 3, 1, count, size() * 3, lengths};
  }

  /// `chosen` points of each cloud.
  Clouds pick(const Index* indices, Size chosen) const { return {gather(xyz, indices, chosen, count), count}; }
};

/// The first `count` points of each cloud.
template <Backend B>
Clouds<B> leading_points(const Clouds<B>& clouds, Size count) {
  return {leading_rows(clouds.xyz, count, clouds.count), clouds.count};
}

/// A row for each point, with its distance to every point of its cloud. It has no gradient.
template <Backend B>
Matrix<typename B::Scalar> pair_distances(const Clouds<B>& clouds) {
  const auto out = clouds.xyz.tape->matrix(clouds.xyz.rows, clouds.size());
  clouds.xyz.backend().for_each(detail::PairDistances<typename B::Scalar>{clouds.view().data, out.data, out.cols},
                                out.rows);
  return out;
}

/// Each cloud's first `count` farthest point samples, beginning with its first point.
template <Backend B>
Clouds<B> farthest_points(const Clouds<B>& clouds, Size count) {
  detail::require(count <= clouds.size(), "farthest_points: cannot take ", count, " of ", clouds.size(), " points");
  auto* indices = clouds.xyz.tape->template take<Index>(clouds.count * count);
  clouds.xyz.backend().farthest_points(clouds.view(), count, 0, indices);
  return clouds.pick(indices, count);
}

/// The k nearest references of each query, query after query.
template <Backend B>
Clouds<B> knn(const Clouds<B>& queries, const Clouds<B>& references, Size k) {
  detail::check_views("knn", queries.view(), references.view());
  Tape<B>& tape = *queries.xyz.tape;
  const Size found = queries.xyz.rows * k;
  const NeighbourArrays<typename B::Scalar> out{tape.matrix(found, 1).data, tape.template take<Index>(found)};
  tape.backend().knn(queries.view(), references.view(), k, out);
  return references.pick(out.indices, queries.size() * k);
}

/// The references that are among the k nearest of any query.
template <Backend B>
Clouds<B> knn_mask(const Clouds<B>& queries, const Clouds<B>& references, Size k) {
  detail::check_views("knn_mask", queries.view(), references.view());
  Tape<B>& tape = *queries.xyz.tape;
  auto* kept = tape.template take<Index>(references.xyz.rows);
  auto* lengths = tape.template take<Index>(references.count);
  tape.backend().knn_mask(queries.view(), references.view(), k, kept, lengths);
  return {references.pick(kept, references.size()).xyz, references.count, lengths};
}

/// clouds x 1. Differentiating it twice throws std::invalid_argument.
template <Backend B>
Var<B> chamfer(const Clouds<B>& a, const Clouds<B>& b, ChamferKind kind = ChamferKind::squared) {
  detail::check_views("chamfer", a.view(), b.view());
  Tape<B>& tape = *a.xyz.tape;
  const auto matches = [&](Size count) {
    return NeighbourArrays<typename B::Scalar>{tape.matrix(count, 1).data, tape.template take<Index>(count)};
  };
  const auto losses = tape.matrix(a.count, 1), a_slope = tape.matrix(a.xyz.rows, 3),
             b_slope = tape.matrix(b.xyz.rows, 3);
  tape.backend().chamfer(a.view(), b.view(), kind,
                         {matches(a.xyz.rows), matches(b.xyz.rows), losses.data, a_slope.data, b_slope.data});
  return tape.record(losses, {a.xyz, b.xyz}, [a = a.xyz, b = b.xyz, a_slope, b_slope](Var<B> g, Var<B>) {
    g.tape->give(a, [&] { return scale_parts(detail::fused_gradient(a_slope, a, b), g); });
    g.tape->give(b, [&] { return scale_parts(detail::fused_gradient(b_slope, a, b), g); });
  });
}

}  // namespace mrc
