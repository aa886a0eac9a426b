#pragma once

// A value and an index in one integer, so that one minimum finds the best and breaks ties towards the lower index.
// Unlike a float sum, a minimum comes out the same in any order, so atomics may take it.

#include <cuda_runtime.h>

#include <limits>

#include "mrc/core/config.hpp"

namespace mrc::detail::gpu {

using Rank = unsigned long long;

inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// Behind every other rank. Its index is `no_index`.
inline constexpr Rank last_rank = ~Rank{0};
inline constexpr int last_rank_byte = 0xff;

/// An infinite or NaN distance ranks here or behind.
inline constexpr Rank unmatched = Rank{0x7f800000} << 32;

/// Bits that compare as the floats do.
__device__ inline unsigned to_ordered(float value) {
  const unsigned bits = __float_as_uint(value);
  return bits >> 31 != 0 ? ~bits : bits | 0x80000000;
}
__device__ inline float from_ordered(unsigned bits) {
  return __uint_as_float(bits >> 31 != 0 ? bits & 0x7fffffff : ~bits);
}

__device__ inline Rank make_rank(unsigned bits, Size index) { return Rank{bits} << 32 | static_cast<unsigned>(index); }
__device__ inline Index index_of(Rank rank) { return static_cast<Index>(static_cast<unsigned>(rank)); }

__device__ inline Rank nearest_first(float distance, Size index) { return make_rank(__float_as_uint(distance), index); }
__device__ inline float distance_of(Rank rank) { return __uint_as_float(static_cast<unsigned>(rank >> 32)); }

/// `value` must be a number. Adding 0 makes -0 tie with +0.
__device__ inline Rank largest_first(float value, Size index) { return make_rank(~to_ordered(value + 0.0F), index); }
__device__ inline float value_of(Rank rank) { return from_ordered(~static_cast<unsigned>(rank >> 32)); }

}  // namespace mrc::detail::gpu
