#pragma once

// How the product kernels read and write the matrices of a Product.

#include "mrc/core/product.hpp"
#include "mrc/cuda/warp.cuh"

namespace mrc::detail::gpu {

/// One group's a or b. A line is a row of a or a column of b.
struct Operand {
  const float* data;
  Size lines, depth;
  bool along_depth;  ///< Whether a line's values are adjacent.

  __device__ Size offset(Size line, Size k) const { return along_depth ? line * depth + k : k * lines + line; }
};

__device__ inline Operand a_of(const Product<float>& p, Size group) {
  return {p.a + group / p.sharing * p.rows * p.depth, p.rows, p.depth, !p.transpose_a};
}

__device__ inline Operand b_of(const Product<float>& p, Size group) {
  return {p.b + group * p.depth * p.cols, p.cols, p.depth, p.transpose_b};
}

/// Applies bias and activation. Entries outside the matrix are dropped.
__device__ inline void store_entry(const Product<float>& p, Size group, Size row, Size col, float sum) {
  if (row >= p.rows || col >= p.cols) return;
  if (p.bias != nullptr) sum += p.bias[col];
  p.out[(group * p.rows + row) * p.cols + col] = p.leaky && sum < 0 ? static_cast<float>(leaky_slope) * sum : sum;
}

}  // namespace mrc::detail::gpu
