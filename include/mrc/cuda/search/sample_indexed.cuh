#pragma once

// Farthest point sampling of large clouds. Each node of a spatial index knows the widest gap below it, so a sample
// only visits the nodes that are nearer to it than that.

#include "mrc/cuda/search/build_index.cuh"
#include "mrc/cuda/search/sampling.cuh"
#include "mrc/cuda/shared_memory.cuh"

namespace mrc::detail::gpu {

/// How many nodes of each level a round visits.
struct VisitCounts {
  int of_level[highest_level + 1];
};

/// The steps of a round. In each, a warp owns a node of one level, and a lane one of its children.
struct GapTree {
  static constexpr int leaves_at_once = 4;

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
      const bool reached =
          sample.at.finite() && index.boxes[first + child].squared_distance_to(sample.at) < value_of(rank);
      if (!reached && index_of(rank) != sample.index) return;
    }
    visits[first + atomicAdd(&counts.of_level[level - 1], 1)] = static_cast<Index>(child);
  }

  /// Narrows the gaps in the listed leaves from `first`, `step` apart. An early sample reaches much of the cloud, so
  /// several leaves are loaded before any is used.
  __device__ void narrow_leaves(Size cloud, int first, int step, int listed, const Sampler& sampler,
                                bool first_round) const {
    Size leaves[leaves_at_once] = {};
    IndexedPoint points[leaves_at_once] = {};
    float old_gaps[leaves_at_once] = {};
    float* const cloud_gaps = gaps + cloud * index.padded_size();
    MRC_CUDA_UNROLL
    for (int i = 0; i < leaves_at_once; ++i) {
      if (first + i * step >= listed) continue;
      leaves[i] = visited(cloud, 0, first + i * step);
      points[i] = index.point(cloud, lane_child(leaves[i]));
      old_gaps[i] = first_round ? sampler.first_gap(points[i]) : cloud_gaps[lane_child(leaves[i])];
    }
    MRC_CUDA_UNROLL
    for (int i = 0; i < leaves_at_once; ++i) {
      if (first + i * step >= listed) break;
      const float gap = sampler.narrowed(old_gaps[i], points[i]);
      cloud_gaps[lane_child(leaves[i])] = gap;
      store_widest(cloud, 0, leaves[i], largest_first(gap, points[i].index));
    }
  }

  __device__ void refresh(Size cloud, int level, Size node) const {
    const Size child = lane_child(node);
    store_widest(cloud, level, node,
                 child < index.nodes(level - 1) ? widest[index.first_node(cloud, level - 1) + child] : last_rank);
  }

  __device__ void store_widest(Size cloud, int level, Size node, Rank of_child) const {
    const Rank rank = warp_min(of_child);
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
    for (int i = warp_in_block(); i < counts.of_level[0]; i += warps * GapTree::leaves_at_once) {
      tree.narrow_leaves(cloud, i, warps, counts.of_level[0], sampler, first_round);
    }
    __syncthreads();  // The leaves' widest gaps are in place.
    for (int level = 1; level <= top; ++level) {
      for (int i = warp_in_block(); i < counts.of_level[level]; i += warps) {
        tree.refresh(cloud, level, tree.visited(cloud, level, i));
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
