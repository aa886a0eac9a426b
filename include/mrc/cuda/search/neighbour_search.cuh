#pragma once

// How one warp finds the neighbours of one query: by looking at every reference, or through a spatial index.

#include "mrc/cuda/search/spatial_index.cuh"

namespace mrc::detail::gpu {

/// The best `capacity` (at most 32) ranks offered that are not below `floor`. Lane i holds the i-th.
class NeighbourList {
 public:
  __device__ NeighbourList(int capacity, Rank floor) : capacity_(capacity), floor_(floor) {}

  __device__ Rank held() const { return held_; }

  /// What a candidate has to beat; the same in every lane.
  __device__ Rank worst() const { return worst_; }

  /// Each lane offers one candidate. Taking the best first bounds the insertions by the capacity.
  __device__ void offer(Rank candidate) {
    if (candidate < floor_) candidate = unmatched;
    while (__any_sync(all_lanes, candidate < worst_)) {
      const Rank newcomer = warp_min(candidate);
      if (candidate == newcomer) candidate = unmatched;
      insert(newcomer);
    }
  }

 private:
  __device__ void insert(Rank newcomer) {
    if (capacity_ == 1) {
      held_ = worst_ = newcomer;
      return;
    }
    const Rank nearer = __shfl_up_sync(all_lanes, held_, 1);
    if (newcomer < held_) held_ = lane_in_warp() > 0 && newcomer < nearer ? nearer : newcomer;
    worst_ = __shfl_sync(all_lanes, held_, capacity_ - 1);
  }

  int capacity_;
  Rank floor_;
  Rank held_ = unmatched;
  Rank worst_ = unmatched;
};

struct ExhaustiveSearch {
  Points<float> references;

  __device__ void operator()(Size cloud, Xyz query, NeighbourList& list) const {
    // A lane ranks several references before any is offered, so that their loads overlap.
    constexpr Size batch = 4;
    const CloudView view(references, cloud);
    for (Size first = 0; first < view.length(); first += batch * warp_lanes) {
      Rank candidates[batch];
      MRC_CUDA_UNROLL
      for (Size i = 0; i < batch; ++i) {
        const Size reference = first + i * warp_lanes + lane_in_warp();
        candidates[i] = nearest_first(squared_distance(query, view[reference]), reference);
      }
      MRC_CUDA_UNROLL
      for (const Rank candidate : candidates) list.offer(candidate);
    }
  }
};

/// Depth first, nearest child first. A box is ranked with the lowest index inside it, so that no point in it can rank
/// better; that keeps ties exact, and keeps a cloud full of duplicates from being searched exhaustively.
struct IndexedSearch {
  SpatialIndex index;

  __device__ void operator()(Size cloud, Xyz query, NeighbourList& list) const {
    // The lane's unvisited child of each node on the path, deepest first. Shifting them keeps them in registers.
    Rank unvisited[highest_level] = {};
    int level = index.top;
    Size node = 0;
    unvisited[0] = rank_child(cloud, level, node, query);
    while (level <= index.top) {
      const unsigned nearest = warp_min(unvisited[0] < list.worst() ? distance_and_lane(unvisited[0]) : ~0U);
      if (nearest == ~0U) {
        ++level;
        node /= fanout;
        MRC_CUDA_UNROLL
        for (int i = 0; i + 1 < highest_level; ++i) unvisited[i] = unvisited[i + 1];
        continue;
      }
      const auto lane = static_cast<int>(nearest % fanout);
      if (lane == lane_in_warp()) unvisited[0] = last_rank;
      const Size child = node * fanout + lane;
      if (level == 1) {
        const IndexedPoint point = index.point(cloud, lane_child(child));
        list.offer(nearest_first(squared_distance(query, point.at), point.index));
        continue;
      }
      --level;
      node = child;
      MRC_CUDA_UNROLL
      for (int i = highest_level - 1; i > 0; --i) unvisited[i] = unvisited[i - 1];
      unvisited[0] = rank_child(cloud, level, node, query);
    }
  }

  __device__ Rank rank_child(Size cloud, int level, Size node, Xyz query) const {
    const NodeBox box = index.box(cloud, level - 1, lane_child(node));
    return nearest_first(box.squared_distance_to(query), box.lowest_index);
  }

  /// The order of visits affects only speed, so the lane can replace the distance's last bits.
  __device__ static unsigned distance_and_lane(Rank rank) {
    return __float_as_uint(distance_of(rank)) / fanout * fanout + lane_in_warp();
  }
};

}  // namespace mrc::detail::gpu
