#pragma once

// What one core of this machine can do at best, to hold the kernels against.

#include <benchmark/benchmark.h>

#include <vector>

#include "mrc/cpu/cpu.hpp"

namespace mrc::bench {

/// Times kernel(pack), an always-inlined lambda, on the widest packs. Each lane does `amount` of `unit` in a call.
template <class Kernel>
void time_limit(benchmark::State& state, const char* unit, double amount, const Kernel& kernel) {
  detail::with_isa<float>(best_isa(), [&]<class S>(S) MRC_INLINE_LAMBDA {
    while (state.KeepRunning()) benchmark::DoNotOptimize(kernel(detail::Pack<S>(1)).total());
    state.counters[unit] = {amount * S::lanes, benchmark::Counter::kIsIterationInvariantRate};
  });
}

/// Multiply-adds in registers, enough of them at once to fill the pipelines.
inline void arithmetic_limit(benchmark::State& state) {
  constexpr int chains = 12, rounds = 10'000;
  time_limit(state, "flop", 2.0 * chains * rounds, []<class P>(const P& one) MRC_INLINE_LAMBDA {
    P factor = one;
    benchmark::DoNotOptimize(&factor);
    P sums[chains];
    MRC_UNROLL
    for (int i = 0; i < chains; ++i) sums[i] = P(i);
    for (int round = 0; round < rounds; ++round) {
      MRC_UNROLL
      for (P& sum : sums) sum.add_product(factor, factor);
    }
    MRC_UNROLL
    for (const P& sum : sums) factor = factor + sum;
    return factor;
  });
}

/// Squared distances to points in the first cache, keeping nothing but the least.
inline void distance_limit(benchmark::State& state) {
  constexpr Size count = 2048, chains = 4;
  std::vector<float> xyz(3 * count);
  time_limit(state, "distances", count, [&]<class P>(const P& one) MRC_INLINE_LAMBDA {
    P least[chains] = {one, one, one, one};
    for (Size i = 0; i < count; i += chains) {
      MRC_UNROLL
      for (Size j = 0; j < chains; ++j) {
        least[j].lower(detail::PointPack<P>::broadcast({xyz.data(), count}, i + j).squared_distance({one, one, one}));
      }
    }
    return least[0] + least[1] + least[2] + least[3];
  });
}

/// Reading far more than the caches hold, in order.
inline void memory_limit(benchmark::State& state) {
  constexpr Size count = Size{1} << 26;
  Cpu cpu(1);
  const Buffer<float> values(cpu, count);
  cpu.clear(values.data(), count);
  const auto lanes = static_cast<double>(detail::search_lanes<float>(cpu.isa()));
  time_limit(state, "bytes", count * sizeof(float) / lanes, [&]<class P>(const P& one) MRC_INLINE_LAMBDA {
    P sum = one;
    for (Size i = 0; i < count; i += P::lanes) sum = sum + P::load(values.data() + i);
    return sum;
  });
}

}  // namespace mrc::bench
