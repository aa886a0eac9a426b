#pragma once

// Reductions across a warp. All 32 lanes must call them, and all receive the result.

#include <cuda_runtime.h>

#include "mrc/core/config.hpp"

#ifndef MRC_CUDA_HAS_WARP_REDUCE
#define MRC_CUDA_HAS_WARP_REDUCE (__CUDA_ARCH__ >= 800)
#endif

// Arrays stay in registers only if every loop over them is unrolled.
#ifdef __CUDA_ARCH__
#define MRC_CUDA_UNROLL _Pragma("unroll")
#define MRC_CUDA_UNROLL_BY_8 _Pragma("unroll 8")
#else
#define MRC_CUDA_UNROLL
#define MRC_CUDA_UNROLL_BY_8
#endif

namespace mrc::detail::gpu {

inline constexpr int warp_lanes = 32;
inline constexpr unsigned all_lanes = 0xffffffff;

__device__ inline int thread_in_block() { return static_cast<int>(threadIdx.x); }
__device__ inline int lane_in_warp() { return static_cast<int>(threadIdx.x % warp_lanes); }
__device__ inline int warp_in_block() { return static_cast<int>(threadIdx.x / warp_lanes); }
__device__ inline Size block_in_grid() { return blockIdx.x; }
__device__ inline Size thread_in_grid() { return block_in_grid() * blockDim.x + threadIdx.x; }

template <class T>
__device__ T warp_sum(T value) {
  MRC_CUDA_UNROLL
  for (int step = warp_lanes / 2; step > 0; step /= 2) value += __shfl_xor_sync(all_lanes, value, step);
  return value;
}

/// For unsigned integers of 32 or 64 bits.
template <class T>
__device__ T warp_min(T value) {
#if MRC_CUDA_HAS_WARP_REDUCE
  if constexpr (sizeof(T) == sizeof(unsigned)) {
    return __reduce_min_sync(all_lanes, value);
  } else {
    const auto high = static_cast<unsigned>(value >> 32);
    const unsigned least_high = __reduce_min_sync(all_lanes, high);
    return T{least_high} << 32 | __reduce_min_sync(all_lanes, high == least_high ? static_cast<unsigned>(value) : ~0U);
  }
#else
  MRC_CUDA_UNROLL
  for (int step = warp_lanes / 2; step > 0; step /= 2) value = min(value, __shfl_xor_sync(all_lanes, value, step));
  return value;
#endif
}

}  // namespace mrc::detail::gpu
