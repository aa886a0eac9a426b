#pragma once

// Repeating an array, and its adjoint, the sum. The order of a sum depends on its shape alone.

#include <algorithm>
#include <bit>
#include <cstdint>

#include "mrc/cuda/for_each.cuh"
#include "mrc/cuda/shared_memory.cuh"

namespace mrc::detail::gpu {

/// The least power of two that is at least `count`, or `limit` if that is less.
inline int power_of_two_for(Size count, int limit) {
  return static_cast<int>(std::bit_ceil(static_cast<std::uint64_t>(std::min<Size>(count, limit))));
}

/// A thread owns an output.
struct RepeatValue {
  Repetition shape;
  const float* in;
  float* out;

  __device__ void operator()(Size i) const {
    out[i] = in[i / (shape.times * shape.inner) * shape.inner + i % shape.inner];
  }
};

inline void repeat(Machine& machine, Repetition shape, const float* in, float* out) {
  for_each(machine, RepeatValue{shape, in, out}, shape.outer * shape.times * shape.inner);
}

/// Cuts `shape.times` into `parts` and writes outer x parts x inner sums. A block owns threads / slices consecutive
/// sums, and a thread every `slices`-th term of one.
template <int threads>
__global__ void __launch_bounds__(threads)
    sum_kernel(Repetition shape, Size parts, int slices, const float* in, float* out) {
  auto& partials = shared_memory<float[threads]>();
  const int thread = thread_in_block(), width = threads / slices;
  const Size output = block_in_grid() * width + thread % width;
  const bool wanted = output < shape.outer * parts * shape.inner;
  float sum = 0;
  if (wanted) {
    const Size part = output / shape.inner % parts, outer = output / shape.inner / parts;
    const Size length = ceil_div(shape.times, parts), end = min(shape.times, (part + 1) * length);
    const Size first = outer * shape.times * shape.inner + output % shape.inner;
    MRC_CUDA_UNROLL_BY_8
    for (Size time = part * length + thread / width; time < end; time += slices) sum += in[first + time * shape.inner];
  }
  for (int half = threads / 2; half >= width; half /= 2) {
    if (thread >= half && thread < 2 * half) partials[thread] = sum;
    __syncthreads();  // The upper half is in place; the next step writes only below it.
    if (thread < half) sum += partials[thread + half];
  }
  if (wanted && thread < width) out[output] = sum;
}

inline void sum(Machine& machine, Repetition shape, const float* in, float* out) {
  constexpr Size fewest_terms = 8, most_terms = 64;  // For one thread.
  const int most_slices = block_threads / power_of_two_for(shape.inner, warp_lanes);
  const int slices = power_of_two_for(shape.times / fewest_terms, most_slices);
  const Size parts = std::max<Size>(ceil_div(shape.times, slices * most_terms), 1);
  const Size sums = shape.outer * parts * shape.inner;
  Scratch scratch = machine.scratch();
  float* const partials = parts > 1 ? scratch.take<float>(sums) : out;
  const Grid grid{ceil_div(sums, block_threads / slices), block_threads, sizeof(float[block_threads])};
  machine.launch(sum_kernel<block_threads>, grid, shape, parts, slices, in, partials);
  if (parts > 1) sum(machine, {shape.outer, parts, shape.inner}, partials, out);
}

}  // namespace mrc::detail::gpu
