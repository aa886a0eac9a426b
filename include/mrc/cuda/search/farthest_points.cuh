#pragma once

#include "mrc/cuda/search/sample_indexed.cuh"

namespace mrc::detail::gpu {

/// A block owns a cloud, and a thread keeps `held` of its points and their gaps in registers. The warps' proposals
/// alternate between two rows of shared memory, so a round needs one barrier.
template <int threads, int held>
__global__ void __launch_bounds__(threads) sample_in_registers_kernel(Sampling sampling) {
  constexpr int warps = threads / warp_lanes;
  auto& proposals = shared_memory<Rank[2][warps]>();
  Sampler sampler(sampling, block_in_grid());
  Xyz points[held];
  float gaps[held];
  MRC_CUDA_UNROLL
  for (int i = 0; i < held; ++i) {
    const Index index = i * threads + thread_in_block();
    points[i] = sampler.view()[index];
    gaps[i] = sampler.first_gap({points[i], index});
  }

  Index sample = sampler.first();
  for (Index round = 0; round < sampler.rounds(); ++round) {
    sampler.take(round, sample);
    float widest = Sampler::taken;
    Index owner = no_index;
    MRC_CUDA_UNROLL
    for (int i = 0; i < held; ++i) {
      const Index index = i * threads + thread_in_block();
      gaps[i] = sampler.narrowed(gaps[i], {points[i], index});
      if (gaps[i] > widest) {
        widest = gaps[i];
        owner = index;
      }
    }
    const Rank proposal = warp_min(largest_first(widest, owner));
    if (lane_in_warp() == 0) proposals[round % 2][warp_in_block()] = proposal;
    __syncthreads();  // Every warp has proposed, and has read the other row.
    sample = index_of(warp_min(proposals[round % 2][lane_in_warp() % warps]));
  }
}

/// Returns false, having done nothing, if the clouds do not fit.
template <int threads, int held>
bool sample_in_registers(Machine& machine, const Sampling& sampling) {
  if (sampling.points.size > Size{threads} * held) return false;
  const Grid grid{sampling.points.clouds, threads, sizeof(Rank[2][threads / warp_lanes])};
  machine.launch(sample_in_registers_kernel<threads, held>, grid, sampling);
  return true;
}

inline void farthest_points(Machine& machine, const Sampling& sampling) {
  if (sampling.points.clouds * sampling.count == 0) return;
  const bool few = sampling.points.size < std::max<Size>(machine.switchovers().indexed_sampling, 1);
  if (few && (sample_in_registers<128, 4>(machine, sampling) || sample_in_registers<256, 8>(machine, sampling) ||
              sample_in_registers<512, 16>(machine, sampling))) {
    return;
  }
  sample_indexed(machine, sampling);
}

}  // namespace mrc::detail::gpu
