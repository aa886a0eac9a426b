#pragma once

// Every point's nearest neighbour in the other cloud, in both directions at once.

#include "mrc/cuda/search/knn.cuh"
#include "mrc/cuda/shared_memory.cuh"

namespace mrc::detail::gpu {

struct ChamferSide {
  Points<float> points;
  NeighbourArrays<float> matches;
  float* gradient;
  Size first;  ///< Where this side begins in an array with an entry for each point of both.

  MRC_HOST_DEVICE Size total() const { return points.clouds * points.size; }
};

template <class Function>
struct OnBothSides {
  ChamferSide a, b;
  Function function;

  __device__ void operator()(Size i) const { i < b.first ? function(a, b, i) : function(b, a, i - b.first); }
};

/// Calls function(side, other side, point within the side's batch) in one launch, a thread for each point.
template <class Function>
void for_both_sides(Machine& machine, const ChamferSide& a, const ChamferSide& b, const Function& function) {
  for_each(machine, OnBothSides<Function>{a, b, function}, a.total() + b.total());
}

struct MatchTile {
  static constexpr int run = 8, runs = 16, points = run * runs;
  static_assert(runs * runs == block_threads && 2 * points == block_threads);

  Xyz at[2][points];
  float nearest[2][points][runs + 1];  ///< To each run of the other side. The spare column avoids bank conflicts.
};

/// A block owns 128 points of each side, and a thread the 64 pairs between a run of 8 from each. Each distance serves
/// both directions. Only minima are kept, which saves a third of the work, so a rank names a run's first point.
template <class Tile>
__global__ void __launch_bounds__(block_threads) match_tiles_kernel(ChamferSide a, ChamferSide b, Rank* ranks) {
  auto& tile = shared_memory<Tile>();
  const auto a_tiles = static_cast<unsigned>(ceil_div(a.points.size, Tile::points));
  const auto b_tiles = static_cast<unsigned>(ceil_div(b.points.size, Tile::points));
  const Size cloud = blockIdx.x / b_tiles / a_tiles;
  const Size a_first = Size{blockIdx.x / b_tiles % a_tiles} * Tile::points;
  const Size b_first = Size{blockIdx.x % b_tiles} * Tile::points;
  const CloudView a_view(a.points, cloud), b_view(b.points, cloud);
  if (a_first >= a_view.length() || b_first >= b_view.length()) return;

  const int side = thread_in_block() / Tile::points, own = thread_in_block() % Tile::points;
  tile.at[side][own] = side == 0 ? a_view[a_first + own] : b_view[b_first + own];
  __syncthreads();  // The points are in place.

  const int a_run = thread_in_block() / Tile::runs, b_run = thread_in_block() % Tile::runs;
  Xyz b_points[Tile::run];
  float b_nearest[Tile::run];
  MRC_CUDA_UNROLL
  for (int j = 0; j < Tile::run; ++j) {
    b_points[j] = tile.at[1][b_run * Tile::run + j];
    b_nearest[j] = infinity;
  }
  MRC_CUDA_UNROLL
  for (int i = 0; i < Tile::run; ++i) {
    const Xyz a_point = tile.at[0][a_run * Tile::run + i];
    float a_nearest = infinity;
    MRC_CUDA_UNROLL
    for (int j = 0; j < Tile::run; ++j) {
      const float distance = squared_distance(a_point, b_points[j]);
      a_nearest = fminf(a_nearest, distance);
      b_nearest[j] = fminf(b_nearest[j], distance);
    }
    tile.nearest[0][a_run * Tile::run + i][b_run] = a_nearest;
  }
  MRC_CUDA_UNROLL
  for (int j = 0; j < Tile::run; ++j) tile.nearest[1][b_run * Tile::run + j][a_run] = b_nearest[j];
  __syncthreads();  // Every run's minimum is in place.

  Rank best = last_rank;
  MRC_CUDA_UNROLL
  for (int run = 0; run < Tile::runs; ++run) {
    best = min(best, nearest_first(tile.nearest[side][own][run], (side == 0 ? b_first : a_first) + run * Tile::run));
  }
  const Size first = side == 0 ? cloud * a.points.size + a_first : b.first + cloud * b.points.size + b_first;
  if (best < unmatched) atomicMin(ranks + first + own, best);
}

/// Finds which point of the winning run is the match.
struct ResolveMatch {
  const Rank* ranks;

  __device__ void operator()(const ChamferSide& from, const ChamferSide& to, Size i) const {
    const Size cloud = i / from.points.size;
    const Rank run = ranks[from.first + i];
    Rank best = last_rank;
    if (run < unmatched) {
      const Xyz point = CloudView(from.points, cloud)[i % from.points.size];
      const CloudView others(to.points, cloud);
      MRC_CUDA_UNROLL
      for (Size offset = 0; offset < MatchTile::run; ++offset) {
        const Size other = index_of(run) + offset;
        best = min(best, nearest_first(squared_distance(point, others[other]), other));
      }
    }
    WriteNeighbour{from.matches}(cloud, i, best);
  }
};

inline void match_sides(Machine& machine, const ChamferSide& a, const ChamferSide& b) {
  Scratch scratch = machine.scratch();
  if (worth_indexing(machine, a.points.size, b.points.size)) {
    const SpatialIndex a_index = build_index(machine, scratch, a.points);
    const SpatialIndex b_index = build_index(machine, scratch, b.points);
    find_neighbours(machine, a.points, a_index.points, 1, IndexedSearch{b_index}, WriteNeighbour{a.matches});
    find_neighbours(machine, b.points, b_index.points, 1, IndexedSearch{a_index}, WriteNeighbour{b.matches});
    return;
  }
  auto* const ranks = scratch.take_filled<Rank>(a.total() + b.total(), last_rank_byte);
  const Size tiles = ceil_div(a.points.size, MatchTile::points) * ceil_div(b.points.size, MatchTile::points);
  machine.launch(match_tiles_kernel<MatchTile>, {a.points.clouds * tiles, block_threads, sizeof(MatchTile)}, a, b,
                 ranks);
  for_both_sides(machine, a, b, ResolveMatch{ranks});
}

}  // namespace mrc::detail::gpu
