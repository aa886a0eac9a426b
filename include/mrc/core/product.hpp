#pragma once

// What the dense kernels of every back end take.

#include "mrc/core/config.hpp"

namespace mrc {

inline constexpr double leaky_slope = 0.2;

/// out[g] = a[g / sharing] b[g] + bias for each group g, then optionally leaky ReLU. Matrices are dense, row-major and
/// stored group after group: a is rows x depth and b is depth x cols, each the other way round if transposed.
template <class T>
struct Product {
  const T* a = nullptr;
  const T* b = nullptr;
  T* out = nullptr;
  Size rows = 0;
  Size depth = 0;
  Size cols = 0;
  bool transpose_a = false;
  bool transpose_b = false;
  Size groups = 1;
  Size sharing = 1;
  const T* bias = nullptr;  ///< Optional: one value per column.
  bool leaky = false;
};

/// An array read as outer x times x inner, beside one of outer x inner.
struct Repetition {
  Size outer = 1;
  Size times = 1;
  Size inner = 1;
};

/// `count` rows chosen from each of `clouds` matrices of `size` x `cols`. `no_index` chooses a row of zeros.
struct RowChoice {
  const Index* indices = nullptr;
  Size clouds = 1;
  Size count = 0;
  Size size = 0;
  Size cols = 0;
};

/// One per-point layer of a PointNet.
template <class T>
struct PointLayer {
  const T* weights = nullptr;  ///< inputs x outputs; the pooled layer's are outputs x inputs.
  const T* bias = nullptr;
  Size inputs = 0;
  Size outputs = 0;
};

/// For each cloud and pooled channel, the row of a `rows` x `width` matrix that holds the winning point's activations.
/// No row belongs to two clouds.
struct Winners {
  const Index* row_of = nullptr;  ///< clouds x channels
  Size clouds = 0;
  Size channels = 0;
  Size rows = 0;
  Size width = 0;
};

}  // namespace mrc
