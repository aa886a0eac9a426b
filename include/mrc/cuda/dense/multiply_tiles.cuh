#pragma once

// The products that cuBLAS has no call for: groups that share their a, with bias and activation on the way out.

#include "mrc/cuda/dense/operands.cuh"
#include "mrc/cuda/machine.cuh"
#include "mrc/cuda/shared_memory.cuh"

namespace mrc::detail::gpu {

/// A slab of the depth of 64 lines of an operand.
struct OperandSlab {
  static constexpr int lines = 64, depth = 32;

  alignas(16) float values[depth][lines + 4];  // The spare columns avoid bank conflicts and keep rows aligned.

  __device__ static int filled(Size left, int room) { return static_cast<int>(min(left, Size{room})); }

  /// Consecutive threads read consecutive addresses, whichever way the operand lies.
  __device__ void load(const Operand& operand, Size first_line, Size first_k) {
    const int thread = thread_in_block();
    const int line_step = operand.along_depth ? block_threads / depth : 0,
              k_step = operand.along_depth ? 0 : block_threads / lines;
    int line = operand.along_depth ? thread / depth : thread % lines,
        k = operand.along_depth ? thread % depth : thread / lines;
    const int lines_left = filled(operand.lines - first_line, lines),
              depth_left = filled(operand.depth - first_k, depth);
    Size at = operand.offset(first_line + line, first_k + k);
    MRC_CUDA_UNROLL
    for (int pass = 0; pass < lines * depth / block_threads; ++pass) {
      values[k][line] = line < lines_left && k < depth_left ? operand.data[at] : 0;
      line += line_step;
      k += k_step;
      at += operand.offset(line_step, k_step);
    }
  }
};

/// A block owns 64 x 64 entries of a group's output, and a thread `side` x `side` of them.
template <int side>
__global__ void __launch_bounds__(block_threads) multiply_tiles_kernel(Product<float> p) {
  constexpr int tile = OperandSlab::lines, across = tile / side;
  static_assert(across * across == block_threads);
  auto& slabs = shared_memory<OperandSlab[2]>();
  const Size row_tiles = ceil_div(p.rows, tile), col_tiles = ceil_div(p.cols, tile);
  const Size group = block_in_grid() / col_tiles / row_tiles;
  const Size first_row = block_in_grid() / col_tiles % row_tiles * tile, first_col = block_in_grid() % col_tiles * tile;
  const int row = thread_in_block() / across * side, col = thread_in_block() % across * side;
  const Operand a = a_of(p, group), b = b_of(p, group);

  float sums[side][side] = {};
  for (Size first_k = 0; first_k < p.depth; first_k += OperandSlab::depth) {
    slabs[0].load(a, first_row, first_k);
    slabs[1].load(b, first_col, first_k);
    __syncthreads();  // The slabs are in place.
    if (first_row + row < p.rows && first_col + col < p.cols) {
      const int filled = OperandSlab::filled(p.depth - first_k, OperandSlab::depth);
      MRC_CUDA_UNROLL_BY_8
      for (int k = 0; k < filled; ++k) {
        MRC_CUDA_UNROLL
        for (int i = 0; i < side * side; ++i) {
          sums[i / side][i % side] += slabs[0].values[k][row + i / side] * slabs[1].values[k][col + i % side];
        }
      }
    }
    __syncthreads();  // Nobody still reads them.
  }
  MRC_CUDA_UNROLL
  for (int i = 0; i < side * side; ++i) {
    store_entry(p, group, first_row + row + i / side, first_col + col + i % side, sums[i / side][i % side]);
  }
}

inline void multiply_tiles(Machine& machine, const Product<float>& p) {
  const Size tiles = ceil_div(p.rows, OperandSlab::lines) * ceil_div(p.cols, OperandSlab::lines);
  machine.launch(multiply_tiles_kernel<4>, {p.groups * tiles, block_threads, sizeof(OperandSlab[2])}, p);
}

}  // namespace mrc::detail::gpu
