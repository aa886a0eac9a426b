#pragma once

// Implicit matrix products: a block gathers the rows that a tap reads into shared memory, and skips a tap that none of
// its rows has.

#include <algorithm>

#include "mrc/core/convolution.hpp"
#include "mrc/cuda/dense/repetition.cuh"

namespace mrc::detail::gpu {

/// Moves as one 16-byte word.
struct alignas(16) Quad {
  float values[4];
};

inline constexpr int sparse_tile_rows = 128, sparse_tile_cols = 32, sparse_tile_quads = sparse_tile_cols / 4;
inline constexpr int sparse_pass_rows = block_threads / sparse_tile_quads;  // The rows that a block loads at once.
inline constexpr int sparse_passes = sparse_tile_rows / sparse_pass_rows;

/// The spare quad keeps neighbouring rows in different banks.
using SparseTileRow = Quad[sparse_tile_quads + 1];

/// Zeros for `no_index`, and beyond the last column.
__device__ inline Quad load_quad(const float* matrix, Size cols, Size row, Size col) {
  return row >= 0 && col < cols ? *reinterpret_cast<const Quad*>(matrix + row * cols + col) : Quad{};
}

__device__ inline void add_scaled_quad(Quad& sum, float factor, const Quad& quad) {
  MRC_CUDA_UNROLL
  for (int j = 0; j < 4; ++j) sum.values[j] += factor * quad.values[j];
}

/// The input rows that this thread loads for a tap of the tile from `first`. Returns whether the block has any, and is
/// a barrier.
__device__ inline bool find_sources(const TapTable& table, Size first, Size tap, Index (&sources)[sparse_passes]) {
  bool any = false;
  MRC_CUDA_UNROLL
  for (int pass = 0; pass < sparse_passes; ++pass) {
    const Size row = first + Size{pass} * sparse_pass_rows + thread_in_block() / sparse_tile_quads;
    sources[pass] = row < table.rows ? table(row, tap) : no_index;
    any = any || sources[pass] != no_index;
  }
  return __syncthreads_or(any) != 0;
}

struct ConvolveTiles {
  SparseTileRow in[sparse_tile_rows];
  SparseTileRow weights[sparse_tile_cols];
};

/// A block owns 128 rows x 32 columns of the output, and a thread four columns of every 32nd row.
template <int threads>
__global__ void __launch_bounds__(threads, 2) convolve_kernel(Convolution<float> c, float* out) {
  auto& tiles = shared_memory<ConvolveTiles>();
  const Size strips = ceil_div(c.outputs, sparse_tile_cols), first = block_in_grid() / strips * sparse_tile_rows;
  const int line = thread_in_block() / sparse_tile_quads, quad = thread_in_block() % sparse_tile_quads;
  const Size col = block_in_grid() % strips * sparse_tile_cols + Size{4} * quad;
  Quad sums[sparse_passes]{};
  for (Size tap = 0; tap < c.table.taps; ++tap) {
    Index sources[sparse_passes];
    if (!find_sources(c.table, first, tap, sources)) continue;
    for (Size depth = 0; depth < c.inputs; depth += sparse_tile_cols) {
      if (depth > 0) __syncthreads();  // The last tiles have been read.
      MRC_CUDA_UNROLL
      for (int pass = 0; pass < sparse_passes; ++pass)
        tiles.in[pass * sparse_pass_rows + line][quad] =
            load_quad(c.in, c.inputs, sources[pass], depth + Size{4} * quad);
      const Size weight_row = depth + line < c.inputs ? tap * c.inputs + depth + line : no_index;
      tiles.weights[line][quad] = load_quad(c.weights, c.outputs, weight_row, col);
      __syncthreads();  // The tiles are whole.
      MRC_CUDA_UNROLL
      for (int k = 0; k < sparse_tile_quads; ++k) {
        Quad weights[4];
        MRC_CUDA_UNROLL
        for (int i = 0; i < 4; ++i) weights[i] = tiles.weights[4 * k + i][quad];
        MRC_CUDA_UNROLL
        for (int pass = 0; pass < sparse_passes; ++pass) {
          const Quad in = tiles.in[pass * sparse_pass_rows + line][k];
          MRC_CUDA_UNROLL
          for (int i = 0; i < 4; ++i) add_scaled_quad(sums[pass], in.values[i], weights[i]);
        }
      }
    }
  }
  MRC_CUDA_UNROLL
  for (int pass = 0; pass < sparse_passes; ++pass) {
    const Size row = first + Size{pass} * sparse_pass_rows + line;
    if (row >= c.table.rows || col >= c.outputs) continue;
    if (c.bias != nullptr) add_scaled_quad(sums[pass], 1, load_quad(c.bias, c.outputs, 0, col));
    if (c.residual != nullptr) add_scaled_quad(sums[pass], 1, load_quad(c.residual, c.outputs, row, col));
    MRC_CUDA_UNROLL
    for (float& value : sums[pass].values) value *= c.leaky && value < 0 ? static_cast<float>(leaky_slope) : 1;
    *reinterpret_cast<Quad*>(out + row * c.outputs + col) = sums[pass];
  }
}

inline void convolve(Machine& machine, const Convolution<float>& c, float* out) {
  const Size blocks = ceil_div(c.table.rows, sparse_tile_rows) * ceil_div(c.outputs, sparse_tile_cols);
  machine.launch(convolve_kernel<block_threads>, {blocks, block_threads, sizeof(ConvolveTiles)}, c, out);
}

struct CorrelateTiles {
  SparseTileRow in[sparse_tile_rows];
  SparseTileRow gradient[sparse_tile_rows];
};

inline constexpr int correlate_slices = block_threads / (sparse_tile_quads * sparse_tile_quads);

/// A block owns 32 x 32 weights of one tap, for every `parts`-th tile of rows. A thread owns 4 x 4 of them for a slice
/// of each tile. Each part and slice writes sums of its own.
template <int threads>
__global__ void __launch_bounds__(threads)
    correlate_kernel(Convolution<float> c, const float* gradient, Size parts, float* partials) {
  auto& tiles = shared_memory<CorrelateTiles>();
  const Size strips = ceil_div(c.outputs, sparse_tile_cols), bands = ceil_div(c.inputs, sparse_tile_cols);
  const Size depth = block_in_grid() / strips % bands * sparse_tile_cols;
  const Size tap = block_in_grid() / (strips * bands) % c.table.taps;
  const Size part = block_in_grid() / (strips * bands * c.table.taps);
  const int line = thread_in_block() / sparse_tile_quads, quad = thread_in_block() % sparse_tile_quads;
  const int slice = line / sparse_tile_quads, in_quad = line % sparse_tile_quads;
  const Size col = block_in_grid() % strips * sparse_tile_cols + Size{4} * quad;
  Quad sums[4]{};
  for (Size first = part * sparse_tile_rows; first < c.table.rows; first += parts * sparse_tile_rows) {
    Index sources[sparse_passes];
    if (!find_sources(c.table, first, tap, sources)) continue;  // After its barrier the last tiles have been read.
    MRC_CUDA_UNROLL
    for (int pass = 0; pass < sparse_passes; ++pass) {
      const int row = pass * sparse_pass_rows + line;
      tiles.in[row][quad] = load_quad(c.in, c.inputs, sources[pass], depth + Size{4} * quad);
      tiles.gradient[row][quad] =
          load_quad(gradient, c.outputs, sources[pass] != no_index ? first + row : no_index, col);
    }
    __syncthreads();  // The tiles are whole.
    MRC_CUDA_UNROLL_BY_8
    for (int row = slice; row < sparse_tile_rows; row += correlate_slices) {
      const Quad in = tiles.in[row][in_quad], slope = tiles.gradient[row][quad];
      MRC_CUDA_UNROLL
      for (int i = 0; i < 4; ++i) add_scaled_quad(sums[i], in.values[i], slope);
    }
  }
  if (depth + Size{4} * in_quad >= c.inputs || col >= c.outputs) return;
  const Size row = ((part * correlate_slices + slice) * c.table.taps + tap) * c.inputs + depth + Size{4} * in_quad;
  MRC_CUDA_UNROLL
  for (int i = 0; i < 4; ++i) *reinterpret_cast<Quad*>(partials + (row + i) * c.outputs + col) = sums[i];
}

inline void correlate(Machine& machine, const Convolution<float>& c, const float* gradient, float* out) {
  constexpr Size wanted_blocks = 1024;  // Fixed, so that the sums do not depend on the GPU.
  const Size tiles = c.table.taps * ceil_div(c.inputs, sparse_tile_cols) * ceil_div(c.outputs, sparse_tile_cols);
  const Size parts = std::max<Size>(std::min(wanted_blocks / tiles, c.table.rows / sparse_tile_rows), 1);
  const Size weights = c.table.taps * c.inputs * c.outputs;
  Scratch scratch = machine.scratch();
  auto* const partials = scratch.take<float>(parts * correlate_slices * weights);
  machine.launch(correlate_kernel<block_threads>, {parts * tiles, block_threads, sizeof(CorrelateTiles)}, c, gradient,
                 parts, partials);
  sum(machine, {1, parts * correlate_slices, weights}, partials, out);
}

}  // namespace mrc::detail::gpu
