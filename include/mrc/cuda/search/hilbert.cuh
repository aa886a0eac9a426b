#pragma once

#include <cstdint>

#include "mrc/cuda/warp.cuh"

namespace mrc::detail::gpu {

/// A cell's position along the Hilbert curve through a cube of 2^bits cells a side (Skilling's method). Unlike the
/// Morton curve it never jumps, so every run of it has a tight box.
__device__ inline std::uint64_t hilbert_position(unsigned (&cell)[3], int bits) {
  std::uint64_t gray = 0;
  for (int bit = bits - 1; bit >= 0; --bit) {
    const unsigned lower = (1U << bit) - 1;
    // Each octant's part of the curve is the whole curve, mirrored or with two axes swapped.
    MRC_CUDA_UNROLL
    for (unsigned& coordinate : cell) {
      const unsigned upper_half = coordinate >> bit & 1;
      const unsigned swapped = upper_half != 0 ? 0 : (cell[0] ^ coordinate) & lower;
      cell[0] ^= upper_half != 0 ? lower : swapped;
      coordinate ^= swapped;
      gray = gray << 1 | upper_half;
    }
  }
  for (int shift = 1; shift < 64; shift *= 2) gray ^= gray >> shift;
  return gray;
}

}  // namespace mrc::detail::gpu
