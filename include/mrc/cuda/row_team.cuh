#pragma once

#include <cmath>

#include "mrc/cuda/for_each.cuh"

namespace mrc::detail::gpu {

/// The lanes of one warp, working along a row together. See `for_each_row` in core/backend.hpp.
struct RowTeam {
  using Value = float;
  static constexpr Size width = warp_lanes;

  __device__ static Size first() { return lane_in_warp(); }

  // A lane leaves its loop at the row's end, so it never needs padding.
  __device__ static float load(const float* from, Size /*left*/, float /*padding*/ = 0) { return *from; }
  __device__ static void store(float value, float* to, Size /*left*/) { *to = value; }

  __device__ static float if_less(float a, float b, float then, float otherwise) { return a < b ? then : otherwise; }
  __device__ static float exp(float x) { return std::exp(x); }

  __device__ static float total(float value) { return warp_sum(value); }
  __device__ static float largest(float value) {
    for (int step = warp_lanes / 2; step > 0; step /= 2)
      value = std::fmax(value, __shfl_xor_sync(all_lanes, value, step));
    return value;
  }
};

template <class Function>
struct OnRowTeam {
  Function function;

  __device__ void operator()(Size row) const { function(RowTeam{}, row); }
};

/// A warp owns a row.
template <class Function>
void for_each_row(Machine& machine, const Function& function, Size rows) {
  for_each_warp(machine, OnRowTeam<Function>{function}, rows);
}

}  // namespace mrc::detail::gpu
