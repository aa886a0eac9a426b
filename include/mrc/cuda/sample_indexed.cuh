#pragma once

// Farthest point sampling of large clouds. Each node of a spatial index knows the widest gap below it, so a sample
// only visits the nodes that are nearer to it than that.

#include "mrc/cuda/build_index.cuh"
#include "mrc/cuda/sampling.cuh"
#include "mrc/cuda/shared_memory.cuh"

namespace mrc::detail::gpu {

/// How many nodes of each level a round visits.
struct VisitCounts {
  int of_level[highest_level + 1];
};

/// The steps of a round. In each, a warp owns a node of one level, and a lane one of its children.
struct GapTree {
  SpatialIndex index;
  float* gaps;    ///< Per indexed point.
  Rank* widest;   ///< Per node.
  Index* visits;  ///< Per level, a list of nodes.

  __device__ Size visited(Size cloud, int level, int i) const {
    return level == index.top ? 0 : visits[index.first_node(cloud, level) + i];
  }

  __device__ void list_children(Size cloud, int level, Size node, IndexedPoint sample, bool first_round,
                                VisitCounts& counts) const {
    const Size child = lane_child(node), first = index.first_node(cloud, level - 1);
    if (child >= index.nodes(level - 1)) return;
    if (!first_round) {
      const Rank rank = widest[first + child];
      const bool near =
          sample.at.finite() && index.boxes[first + child].squared_distance_to(sample.at) < value_of(rank);
      if (!near && index_of(rank) != sample.index) return;
    }
    visits[first + atomicAdd(&counts.of_level[level - 1], 1)] = static_cast<Index>(child);
  }

  __device__ Rank narrow_point(Size cloud, Size position, const Sampler& sampler, bool first_round) const {
    const IndexedPoint point = index.point(cloud, position);
    float& gap = gaps[cloud * index.padded_size() + position];
    gap = sampler.narrowed(first_round ? sampler.first_gap(point) : gap, point);
    return largest_first(gap, point.index);
  }

  __device__ void refresh(Size cloud, int level, Size node, const Sampler& sampler, bool first_round) const {
    const Size child = lane_child(node);
    Rank rank = last_rank;
    if (level == 0) {
      rank = narrow_point(cloud, child, sampler, first_round);
    } else if (child < index.nodes(level - 1)) {
      rank = widest[index.first_node(cloud, level - 1) + child];
    }
    rank = warp_min(rank);
    if (lane_in_warp() == 0) widest[index.first_node(cloud, level) + node] = rank;
  }
};

/// A block owns a cloud. Each round lists the affected nodes from the root down, and refreshes them from the leaves up.
template <int threads>
__global__ void __launch_bounds__(threads) sample_indexed_kernel(Sampling sampling, GapTree tree) {
  constexpr int warps = threads / warp_lanes;
  auto& counts = shared_memory<VisitCounts>();
  const Size cloud = block_in_grid();
  const int top = tree.index.top;
  Sampler sampler(sampling, cloud);
  for (Index round = 0; round < sampler.rounds(); ++round) {
    const bool first_round = round == 0;
    sampler.take(round, first_round ? sampler.first() : index_of(tree.widest[tree.index.first_node(cloud, top)]));
    if (thread_in_block() <= top) counts.of_level[thread_in_block()] = thread_in_block() == top ? 1 : 0;
    __syncthreads();  // The lists are empty but for the root.
    for (int level = top; level > 0; --level) {
      for (int i = warp_in_block(); i < counts.of_level[level]; i += warps) {
        tree.list_children(cloud, level, tree.visited(cloud, level, i), sampler.newest(), first_round, counts);
      }
      __syncthreads();  // The list of the level below is complete.
    }
    for (int level = 0; level <= top; ++level) {
      for (int i = warp_in_block(); i < counts.of_level[level]; i += warps) {
        tree.refresh(cloud, level, tree.visited(cloud, level, i), sampler, first_round);
      }
      __syncthreads();  // This level's widest gaps are in place.
    }
  }
}

inline void sample_indexed(Machine& machine, const Sampling& sampling) {
  constexpr int threads = 512;
  const Size clouds = sampling.points.clouds;
  Scratch scratch = machine.scratch();
  const SpatialIndex index = build_index(machine, scratch, sampling.points);
  const Size nodes = clouds * index.nodes_per_cloud;
  const GapTree tree{index, scratch.take<float>(clouds * index.padded_size()), scratch.take<Rank>(nodes),
                     scratch.take<Index>(nodes)};
  machine.launch(sample_indexed_kernel<threads>, {clouds, threads, sizeof(VisitCounts)}, sampling, tree);
}

}  // namespace mrc::detail::gpu
