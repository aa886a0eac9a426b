#pragma once

// Every point's nearest neighbour in the other cloud, in both directions at once.

#include "mrc/cuda/search/knn.cuh"
#include "mrc/cuda/shared_memory.cuh"

namespace mrc::detail::gpu {

using FixedPoint = unsigned long long;  // Two's complement; atomicAdd has no signed form.

struct ChamferSide {
  Points<float> points;
  NeighbourArrays<float> matches;
  float* gradient;
  FixedPoint* pulls;  ///< With `gradient`: for each coordinate, the sum of the other side's pulls.
};

/// Writes a point's match, and clears the sum that the other side's pulls on it will be added to.
struct WriteMatch {
  NeighbourArrays<float> matches;
  FixedPoint* pulls;

  __device__ void operator()(Size cloud, Size point, Rank rank) const {
    WriteNeighbour{matches}(cloud, point, rank);
    for (int axis = 0; axis < 3 && pulls != nullptr; ++axis) pulls[point * 3 + axis] = 0;
  }
};

/// The points of the other side that a block has in shared memory, in runs that a lane loads whole.
struct MatchTile {
  static constexpr int run = 4, points = 2048;
  struct alignas(16) Run {
    Xyz at[run];
  };

  Run runs[points / run];
};

/// A warp's queries, and the nearest run that each lane has seen. Keeping only a run's minimum saves a fifth of the
/// work; which point of the winning run it was is found at the end.
class NearestRuns {
 public:
  static constexpr int queries = 4, block_queries = queries * (block_threads / warp_lanes);

  __device__ NearestRuns(const CloudView& view, Size first) {
    MRC_CUDA_UNROLL
    for (int i = 0; i < queries; ++i) {
      queries_[i] = view[first + i];
      distances_[i] = infinity;
      firsts_[i] = 0;
    }
  }

  __device__ void offer(const MatchTile::Run run, Index first) {
    MRC_CUDA_UNROLL
    for (int i = 0; i < queries; ++i) {
      float nearest = distances_[i];
      MRC_CUDA_UNROLL
      for (const Xyz point : run.at) nearest = fminf(nearest, squared_distance(queries_[i], point));
      if (nearest < distances_[i]) firsts_[i] = first;
      distances_[i] = nearest;
    }
  }

  /// Lane i receives the match of query i.
  __device__ Rank match(const CloudView& others) const {
    Xyz query = nowhere();
    Size first = 0;
    MRC_CUDA_UNROLL
    for (int i = 0; i < queries; ++i) {
      const Rank run = warp_min(nearest_first(distances_[i], firsts_[i]));
      if (i != lane_in_warp()) continue;
      query = queries_[i];
      first = index_of(run);
    }
    Rank best = last_rank;
    MRC_CUDA_UNROLL
    for (int i = 0; i < MatchTile::run; ++i) {
      best = min(best, nearest_first(squared_distance(query, others[first + i]), first + i));
    }
    return best;
  }

 private:
  Xyz queries_[queries];
  float distances_[queries];
  Index firsts_[queries];
};

MRC_HOST_DEVICE inline Size match_blocks(const ChamferSide& side) {
  return ceil_div(side.points.size, NearestRuns::block_queries);
}

__device__ inline void match_queries(const ChamferSide& from, const ChamferSide& to, Size cloud, Size block) {
  auto& tile = shared_memory<MatchTile>();
  const CloudView own(from.points, cloud), others(to.points, cloud);
  const Size first_query = block * NearestRuns::block_queries + Size{warp_in_block()} * NearestRuns::queries;
  const Size length = block * NearestRuns::block_queries < own.length() ? others.length() : 0;
  NearestRuns nearest(own, first_query);
  for (Size first = 0; first < length; first += MatchTile::points) {
    MRC_CUDA_UNROLL
    for (int pass = 0; pass < MatchTile::points / block_threads; ++pass) {
      const int i = pass * block_threads + thread_in_block();
      tile.runs[i / MatchTile::run].at[i % MatchTile::run] = others[first + i];
    }
    __syncthreads();  // The tile is in place.
    const auto runs = static_cast<int>(ceil_div(min(length - first, Size{MatchTile::points}), MatchTile::run));
    for (int run = lane_in_warp(); run < runs; run += warp_lanes) {
      nearest.offer(tile.runs[run], static_cast<Index>(first) + run * MatchTile::run);
    }
    __syncthreads();  // Nobody still reads it.
  }
  const Rank match = nearest.match(others);
  const Size query = first_query + lane_in_warp();
  if (lane_in_warp() < NearestRuns::queries && query < from.points.size) {
    WriteMatch{from.matches, from.pulls}(cloud, cloud * from.points.size + query, match);
  }
}

/// A block owns 32 points of either side, a warp 4 of them, and a lane every 32nd run of the other side. So no two
/// blocks share a result, and two clouds of 2048 points fill 128 multiprocessors.
template <int threads>
__global__ void __launch_bounds__(threads) match_kernel(ChamferSide a, ChamferSide b) {
  const auto a_blocks = static_cast<unsigned>(match_blocks(a)),
             both = a_blocks + static_cast<unsigned>(match_blocks(b));
  const unsigned cloud = blockIdx.x / both, block = blockIdx.x % both;
  block < a_blocks ? match_queries(a, b, cloud, block) : match_queries(b, a, cloud, block - a_blocks);
}

inline void match_sides(Machine& machine, const ChamferSide& a, const ChamferSide& b) {
  if (!worth_indexing(machine, a.points.clouds * a.points.size, b.points.size) &&
      !worth_indexing(machine, b.points.clouds * b.points.size, a.points.size)) {
    const Size blocks = a.points.clouds * (match_blocks(a) + match_blocks(b));
    return machine.launch(match_kernel<block_threads>, {blocks, block_threads, sizeof(MatchTile)}, a, b);
  }
  Scratch scratch = machine.scratch();
  const SpatialIndex a_index = build_index(machine, scratch, a.points);
  const SpatialIndex b_index = build_index(machine, scratch, b.points);
  find_neighbours(machine, a.points, a_index.points, 1, IndexedSearch{b_index}, WriteMatch{a.matches, a.pulls});
  find_neighbours(machine, b.points, b_index.points, 1, IndexedSearch{a_index}, WriteMatch{b.matches, b.pulls});
}

}  // namespace mrc::detail::gpu
