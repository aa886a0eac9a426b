#pragma once

// With few rows, a product takes as long as reading b. These kernels read it once, along its rows in memory.

#include "mrc/cuda/dense/operands.cuh"
#include "mrc/cuda/for_each.cuh"
#include "mrc/cuda/shared_memory.cuh"

namespace mrc::detail::gpu {

/// For every row of a, the part of its product with one column of b that comes from every `step`-th term. Rows and
/// columns past the last repeat it, which spares the loop any test.
template <int rows, int step>
struct PartialColumn {
  float sums[rows] = {};

  __device__ PartialColumn(const Product<float>& p, Size group, Size col, int first) {
    const Operand b = b_of(p, group);
    const float* const a = a_of(p, group).data;
    const Size b_step = b.offset(0, step);
    Size b_at = b.offset(min(col, p.cols - 1), first);
    MRC_CUDA_UNROLL_BY_8
    for (Size k = first; k < p.depth; k += step, b_at += b_step) {
      const float weight = b.data[b_at];
      MRC_CUDA_UNROLL
      for (int row = 0; row < rows; ++row) sums[row] += a[min(Size{row}, p.rows - 1) * p.depth + k] * weight;
    }
  }
};

inline constexpr int depth_slices = block_threads / warp_lanes;

/// For an untransposed b. A block owns 32 columns of a group, a lane one of them, and a warp a slice of the depth.
template <int rows>
__global__ void __launch_bounds__(block_threads) multiply_few_rows_kernel(Product<float> p) {
  static_assert(rows <= depth_slices, "each row needs a warp to add its slices");
  auto& slices = shared_memory<float[rows][depth_slices][warp_lanes]>();
  const Size strips = ceil_div(p.cols, warp_lanes), group = block_in_grid() / strips;
  const Size col = block_in_grid() % strips * warp_lanes + lane_in_warp();
  const PartialColumn<rows, depth_slices> partial(p, group, col, warp_in_block());
  MRC_CUDA_UNROLL
  for (int row = 0; row < rows; ++row) slices[row][warp_in_block()][lane_in_warp()] = partial.sums[row];
  __syncthreads();  // Every slice is in place.
  const int row = warp_in_block();
  if (row >= rows) return;
  float sum = 0;
  for (const auto& slice : slices[row]) sum += slice[lane_in_warp()];
  store_entry(p, group, row, col, sum);
}

/// For a transposed b. A warp owns a column of a group, and a lane a slice of the depth.
template <int rows>
struct MultiplyColumn {
  Product<float> p;

  __device__ void operator()(Size item) const {
    const Size group = item / p.cols, col = item % p.cols;
    const PartialColumn<rows, warp_lanes> partial(p, group, col, lane_in_warp());
    MRC_CUDA_UNROLL
    for (int row = 0; row < rows; ++row) {
      if (row >= p.rows) break;
      const float sum = warp_sum(partial.sums[row]);
      if (lane_in_warp() == 0) store_entry(p, group, row, col, sum);
    }
  }
};

/// For an untransposed a of at most `rows` rows.
template <int rows>
void multiply_few_rows(Machine& machine, const Product<float>& p) {
  if (p.transpose_b) return for_each_warp(machine, MultiplyColumn<rows>{p}, p.groups * p.cols);
  const Grid grid{p.groups * ceil_div(p.cols, warp_lanes), block_threads,
                  sizeof(float[rows][depth_slices][warp_lanes])};
  machine.launch(multiply_few_rows_kernel<rows>, grid, p);
}

}  // namespace mrc::detail::gpu
