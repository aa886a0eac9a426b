#pragma once

// What the geometry kernels of every back end take, and the formulas that they share.

#include <cmath>

#include "mrc/core/config.hpp"

namespace mrc {

/// Where a search writes: clouds x queries x k entries each, nearest first. An entry with no neighbour (too few
/// references, a non-finite query, a query past its cloud's length) has `no_index` and an infinite distance.
template <class T>
struct NeighbourArrays {
  T* squared_distances = nullptr;
  Index* indices = nullptr;
};

enum class ChamferKind {
  squared,  ///< CD-T: the sum of both directions' mean squared distance.
  plain,    ///< CD-P: the mean of both directions' mean distance.
};

/// Where the chamfer kernel writes.
template <class T>
struct ChamferArrays {
  NeighbourArrays<T> a_to_b;
  NeighbourArrays<T> b_to_a;
  T* losses = nullptr;      ///< One per cloud; not finite if a cloud is empty or has a non-finite point.
  T* a_gradient = nullptr;  ///< Optional: clouds x a.size x 3, zero past a cloud's length.
  T* b_gradient = nullptr;  ///< Optional, likewise.
};

namespace detail {

/// The roundings are spelled out so that all back ends agree on which distances are equal.
template <class V>
MRC_HOST_DEVICE MRC_INLINE V squared_norm(const V& x, const V& y, const V& z) {
  using std::fma;
  return fma(z, z, fma(y, y, x * x));
}

/// What one match adds to its direction's sum.
template <class T>
MRC_HOST_DEVICE T chamfer_term(ChamferKind kind, T squared_distance) {
  return kind == ChamferKind::squared ? squared_distance : std::sqrt(squared_distance) / 2;
}

/// The gradient of `chamfer_term` at a point is this times (point - match). It is zero for coincident points.
template <class T>
MRC_HOST_DEVICE T chamfer_pull(ChamferKind kind, T squared_distance) {
  if (kind == ChamferKind::squared) return 2;
  return squared_distance > 0 ? 1 / (2 * std::sqrt(squared_distance)) : 0;
}

}  // namespace detail
}  // namespace mrc
