#pragma once

#include <algorithm>

#include "mrc/cuda/search/build_index.cuh"
#include "mrc/cuda/search/neighbour_search.cuh"

namespace mrc::detail::gpu {

/// Writes to whichever of the arrays is there.
struct WriteNeighbour {
  NeighbourArrays<float> out;

  __device__ void operator()(Size /*cloud*/, Size entry, Rank rank) const {
    if (out.squared_distances != nullptr)
      out.squared_distances[entry] = rank < unmatched ? distance_of(rank) : infinity;
    if (out.indices != nullptr) out.indices[entry] = rank < unmatched ? index_of(rank) : no_index;
  }
};

/// A warp owns a query, and finds its neighbours 32 at a time.
template <class Search, class Output>
struct FindNeighbours {
  Points<float> queries;
  const IndexedPoint* query_order;  ///< Optional: the queries' own index, so that nearby warps read the same boxes.
  Size k;
  Search search;
  Output output;

  __device__ void operator()(Size item) const {
    const Size cloud = item / queries.size, position = item % queries.size;
    const Size query =
        query_order != nullptr ? query_order[cloud * round_up(queries.size, fanout) + position].index : position;
    const Xyz point = CloudView(queries, cloud)[query];
    Rank floor = point.finite() ? 0 : last_rank;
    for (Size found = 0; found < k; found += warp_lanes) {
      const auto wanted = static_cast<int>(min(k - found, Size{warp_lanes}));
      NeighbourList list(wanted, floor);
      if (floor < unmatched) search(cloud, point, list);
      if (lane_in_warp() < wanted)
        output(cloud, (cloud * queries.size + query) * k + found + lane_in_warp(), list.held());
      floor = list.worst() + 1;
    }
  }
};

template <class Search, class Output>
void find_neighbours(Machine& machine, const Points<float>& queries, const IndexedPoint* query_order, Size k,
                     const Search& search, const Output& output) {
  const FindNeighbours<Search, Output> find{queries, query_order, k, search, output};
  for_each_warp(machine, find, queries.clouds * queries.size);
}

/// Fewer queries than this leave a large GPU partly idle, and take no less time.
inline constexpr Size concurrent_queries = 4096;

/// `queries` are those of the whole batch. Without an index, 16 neighbours take about three times as long as one.
inline bool worth_indexing(const Machine& machine, Size queries, Size references, Size k = 1) {
  const Size counted_queries = std::max(queries, concurrent_queries) * (1 + k / 8);
  const double pairs = static_cast<double>(counted_queries) * static_cast<double>(references);
  return queries > 0 && references > 0 && pairs >= static_cast<double>(machine.switchovers().indexed_search);
}

template <class Output>
void search_batch(Machine& machine, const Points<float>& queries, const Points<float>& references, Size k,
                  const Output& output) {
  if (queries.clouds * queries.size == 0) return;
  if (!worth_indexing(machine, queries.clouds * queries.size, references.size, k)) {
    return find_neighbours(machine, queries, nullptr, k, ExhaustiveSearch{references}, output);
  }
  Scratch scratch = machine.scratch();
  const SpatialIndex index = build_index(machine, scratch, references);
  const bool many = worth_indexing(machine, queries.size, concurrent_queries, k);
  const IndexedPoint* const order = many ? build_index(machine, scratch, queries).points : nullptr;
  find_neighbours(machine, queries, order, k, IndexedSearch{index}, output);
}

inline void knn(Machine& machine, const Points<float>& queries, const Points<float>& references, Size k,
                NeighbourArrays<float> out) {
  search_batch(machine, queries, references, k, WriteNeighbour{out});
}

struct MarkNeighbour {
  Marks marks;
  Size size;

  __device__ void operator()(Size cloud, Size /*entry*/, Rank rank) const {
    if (rank < unmatched) marks.mark(cloud * size + index_of(rank));
  }
};

/// A thread owns a reference, and the entry of `kept` at its position if that is padding.
struct ListMarked {
  Marks marks;
  Size size;
  Index* kept;
  Index* lengths;

  __device__ void operator()(Size i) const {
    const Size reference = i % size, first = i - reference;
    const Index length = marks.between(first, first + size);
    if (marks.between(i, i + 1) != 0) kept[first + marks.between(first, i)] = static_cast<Index>(reference);
    if (reference >= length) kept[i] = no_index;
    if (reference == 0) lengths[i / size] = length;
  }
};

inline void knn_mask(Machine& machine, const Points<float>& queries, const Points<float>& references, Size k,
                     Index* kept, Index* lengths) {
  const Size total = references.clouds * references.size;
  if (total == 0) return machine.memory().fill_bytes(lengths, references.clouds, 0);
  Scratch scratch = machine.scratch();
  const Marks marks(scratch, total);
  search_batch(machine, queries, references, k, MarkNeighbour{marks, references.size});
  marks.tally(machine);
  for_each(machine, ListMarked{marks, references.size, kept, lengths}, total);
}

}  // namespace mrc::detail::gpu
