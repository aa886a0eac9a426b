#pragma once

// The keywords and built-in functions of device code. __shared__ is missing on purpose: see shared_memory.cuh.

#include <math.h>  // NOLINT(modernize-deprecated-headers): device code finds these in the global namespace.

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "emulator/threads.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are CUDA's.

#define __global__
#define __device__
#define __launch_bounds__(...)

inline constexpr const mrc::emulator::Coordinate& threadIdx = mrc::emulator::place.thread;
inline constexpr const mrc::emulator::Coordinate& blockIdx = mrc::emulator::place.block;
inline constexpr const mrc::emulator::Coordinate& blockDim = mrc::emulator::place.block_threads;

inline void __syncthreads(int line = __builtin_LINE()) { mrc::emulator::block_barrier(false, line); }
inline int __syncthreads_or(int vote, int line = __builtin_LINE()) {
  return mrc::emulator::block_barrier(vote != 0, line);
}

inline void __syncwarp(unsigned mask = ~0U, int line = __builtin_LINE()) {
  mrc::emulator::warp_collective(mrc::emulator::Collective::sync, mask, 0, 0, line);
}
inline unsigned __ballot_sync(unsigned mask, int vote, int line = __builtin_LINE()) {
  return mrc::emulator::warp_collective(mrc::emulator::Collective::ballot, mask, vote != 0, 0, line);
}
inline int __any_sync(unsigned mask, int vote, int line = __builtin_LINE()) {
  return __ballot_sync(mask, vote, line) != 0;
}
inline unsigned __reduce_min_sync(unsigned mask, unsigned value, int line = __builtin_LINE()) {
  return mrc::emulator::warp_collective(mrc::emulator::Collective::minimum, mask, value, 0, line);
}

template <class T>
T __shfl_sync(unsigned mask, T value, unsigned lane, int line = __builtin_LINE()) {
  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  constexpr auto kind = mrc::emulator::Collective::shuffle;
  const std::uint64_t bits = mrc::emulator::warp_collective(kind, mask, std::bit_cast<Bits>(value), lane % 32, line);
  return std::bit_cast<T>(static_cast<Bits>(bits));
}
template <class T>
T __shfl_xor_sync(unsigned mask, T value, unsigned bits, int line = __builtin_LINE()) {
  return __shfl_sync(mask, value, threadIdx.x ^ bits, line);
}
template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned distance, int line = __builtin_LINE()) {
  return __shfl_sync(mask, value, threadIdx.x % 32 < distance ? threadIdx.x : threadIdx.x - distance, line);
}

// Integers only, so a float atomic, whose result would depend on the order, does not compile.
template <std::integral T>
T atomicAdd(T* address, T value) {
  return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}
template <std::integral T>
T atomicOr(T* address, T value) {
  return __atomic_fetch_or(address, value, __ATOMIC_RELAXED);
}
template <std::integral T>
T atomicExch(T* address, T value) {
  return __atomic_exchange_n(address, value, __ATOMIC_RELAXED);
}
template <std::integral T>
T atomicMin(T* address, T value) {
  const T before = __atomic_load_n(address, __ATOMIC_RELAXED);  // No other thread runs between these two.
  __atomic_store_n(address, value < before ? value : before, __ATOMIC_RELAXED);
  return before;
}

template <std::integral T>
T min(T a, T b) {
  return b < a ? b : a;
}

inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }
inline float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
inline long long __double2ll_rn(double value) { return llrint(value); }

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
