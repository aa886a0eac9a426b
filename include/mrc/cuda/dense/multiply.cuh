#pragma once

#include "mrc/cuda/dense/multiply_few_rows.cuh"
#include "mrc/cuda/dense/multiply_tiles.cuh"

namespace mrc::detail::gpu {

/// A thread owns an entry of a product that cuBLAS has left without bias and activation.
struct FinishProduct {
  Product<float> p;

  __device__ void operator()(Size i) const { store_entry(p, 0, i / p.cols, i % p.cols, p.out[i]); }
};

inline void multiply(Machine& machine, const Product<float>& p) {
  if (p.groups * p.rows * p.cols == 0) return;
  constexpr int few_rows = 8;
  constexpr Size deepest_few_rows = 1024;  // Deeper, cuBLAS gains by sharing the depth between blocks.
  const bool grouped = p.groups > 1;
  if (p.rows <= few_rows && !p.transpose_a && (grouped || p.depth <= deepest_few_rows)) {
    return p.rows == 1 ? multiply_few_rows<1>(machine, p) : multiply_few_rows<few_rows>(machine, p);
  }
  // A shallow product takes as long as writing it, and cuBLAS would leave a second pass to do.
  constexpr Size shallow = 16;
  if (grouped || p.depth <= shallow) return multiply_tiles(machine, p);
  Scratch scratch = machine.scratch();
  machine.blas().multiply(machine.stream().get(), scratch, p);
  if (p.bias != nullptr || p.leaky) for_each(machine, FinishProduct{p}, p.rows * p.cols);
}

}  // namespace mrc::detail::gpu
