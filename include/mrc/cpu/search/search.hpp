#pragma once

// Nearest neighbours, for a packet of queries at a time. A packet has a query in each lane, so its queries share every
// load and branch, and their lists are kept in order without a shuffle.

#include <algorithm>
#include <bit>

#include "mrc/cpu/search/build_index.hpp"
#include "mrc/cpu/search/walk.hpp"

namespace mrc::detail {

template <class T>
struct Search {
  Points<T> queries, references;
  Size k;
  NeighbourArrays<T> out;  ///< Either array may be null.

  /// The ranks that a list needs.
  Size ranks() const { return std::clamp<Size>(references.size, 1, k); }
  MRC_INLINE Size first_entry(Size cloud, Size query) const { return (cloud * queries.size + query) * k; }

  /// Copies a query's lane out of `count` finished ranks. With none, it writes that the query has no neighbours.
  MRC_INLINE void write(Size cloud, Size query, const T* lane, Size lanes, Size count) const {
    const Size first = first_entry(cloud, query);
    if (out.squared_distances != nullptr) {
      for (Size i = 0; i < count; ++i) out.squared_distances[first + i] = lane[2 * i * lanes];
      for (Size i = count; i < k; ++i) out.squared_distances[first + i] = infinite<T>;
    }
    if (out.indices != nullptr) {
      for (Size i = 0; i < count; ++i) out.indices[first + i] = lane_to_index(lane[(2 * i + 1) * lanes]);
      for (Size i = count; i < k; ++i) out.indices[first + i] = no_index;
    }
  }

  MRC_INLINE void prefetch(Size cloud, Size query) const {
    for (const Size entry : {first_entry(cloud, query), first_entry(cloud, query) + k - 1}) {
      if (out.squared_distances != nullptr) __builtin_prefetch(out.squared_distances + entry, 1);
      if (out.indices != nullptr) __builtin_prefetch(out.indices + entry, 1);
    }
  }
};

/// Whether an index would be quicker than a scan, for a search that is made in `directions` directions.
template <class T>
bool repays_index(const Machine& machine, const Search<T>& search, Size directions) {
  // The unit is one pack of distances in a scan. A point that gets into a list costs a unit for each further rank. Most
  // of the first points do, and in a cloud that is sorted along some axis, many of the later ones.
  constexpr Size sorting_a_point = 16, walking_for_a_query = 12;
  const Size n = search.queries.size, m = search.references.size, k = search.ranks();
  const double scanning = static_cast<double>(k - 1) * std::max(std::min(m, 48 * k), m / 3) + m;
  return directions * ceil_div(n, search_lanes<T>(machine.isa())) * scanning >
         sorting_a_point * (m + n) + directions * walking_for_a_query * n;
}

/// Meets every reference, in order.
template <template <class> class List, class T>
void search_by_scan(Machine& machine, const Search<T>& search) {
  const Size blocks = ceil_div(search.queries.size, widest_pack), ranks = search.ranks();
  machine.for_ranges_simd<T, Workload::search>(
      search.queries.clouds * blocks, search.references.size * (2 + ranks), nearest_scratch(ranks),
      [=]<class S>(S, Range items, T* scratch) MRC_INLINE_LAMBDA {
        using P = Pack<S>;
        const auto& [queries, references, k, out] = search;
        for (Size item = items.begin; item < items.end; ++item) {
          const Size cloud = item / blocks, begin = item % blocks * widest_pack, length = queries.length(cloud);
          for (Size first = begin; first < std::min(begin + widest_pack, queries.size); first += P::lanes) {
            T xyz[3 * P::lanes];  // Lanes past the length are infinitely far, so they find nothing.
            for (Size lane = 0; lane < P::lanes; ++lane) {
              MRC_UNROLL
              for (int axis = 0; axis < 3; ++axis) {
                xyz[axis * P::lanes + lane] = first + lane < length ? queries(cloud, first + lane, axis) : infinite<T>;
              }
            }
            const auto packet = PointPack<P>::load({xyz, P::lanes}, 0);
            List<P> list(ranks, scratch);
            for (Size i = 0, end = first < length ? references.length(cloud) : 0; i < end; ++i) {
              list.meet_next(
                  {packet.squared_distance(PointPack<P>::broadcast(references, cloud, i)), P(index_to_lane<T>(i))});
            }
            list.finish();
            for (Size lane = 0; lane < std::min(P::lanes, queries.size - first); ++lane) {
              search.write(cloud, first + lane, scratch + lane, P::lanes, ranks);
            }
          }
        }
      });
}

template <class P, class List, class T>
MRC_INLINE void walk_packet(const Search<T> search, Size cloud, Columns<T> packet, const Tree<T>& references,
                            T* scratch) {
  const auto queries = PointPack<P>::load(packet, 0);
  const auto for_each_query = [&](const auto& act) MRC_INLINE_LAMBDA {
    for (unsigned lanes = queries.present().bits(); lanes != 0; lanes &= lanes - 1) {
      act(lane_to_index(packet[index_column][std::countr_zero(lanes)]), std::countr_zero(lanes));
    }
  };
  // The answers go back in the caller's order, which is all over memory.
  for_each_query([&](Index query, int) MRC_INLINE_LAMBDA { search.prefetch(cloud, query); });
  List list(search.ranks(), scratch);
  Walk<P> walk(references, packet);
  // Choosing leaves one by one spares a long list some insertions. A short one loses more to mispredicted branches.
  const bool in_bulk = search.k <= 6;
  while (true) {
    auto [first, which] = walk.next(list.worst(), in_bulk);
    if (which == 0) break;
    for (; which != 0; which &= which - 1) {
      list.meet_leaf(queries, references.points.from_row((first + std::countr_zero(which)) * leaf_size));
    }
  }
  list.finish();
  for_each_query([&](Index query, int lane)
                     MRC_INLINE_LAMBDA { search.write(cloud, query, scratch + lane, P::lanes, search.ranks()); });
}

/// The queries have an index too, because its leaves are packets of queries that need much the same boxes.
template <template <class> class List, class T>
void search_by_index(Machine& machine, const Search<T>& search, const Forest<T>& forest, Size query_side,
                     Size reference_side) {
  const Size size = search.queries.size, leaves = ceil_div(size, leaf_size), ranks = search.ranks();
  for (Size cloud = 0; cloud < search.queries.clouds; ++cloud) {
    if (forest(cloud, query_side).size == size) continue;
    for (Size query = 0; query < size; ++query) search.write(cloud, query, nullptr, 0, 0);
  }
  machine.for_ranges_simd<T, Workload::search>(
      search.queries.clouds * leaves, 600 * (2 + ranks), nearest_scratch(ranks),
      [&]<class S>(S, Range items, T* scratch) MRC_INLINE_LAMBDA {
        for (Size item = items.begin; item < items.end; ++item) {
          const Size cloud = item / leaves, first = item % leaves * leaf_size;
          const Tree<T>& queries = forest(cloud, query_side);
          for (Size row = first; row < std::min(first + leaf_size, queries.rows()); row += S::lanes) {
            walk_packet<Pack<S>, List<Pack<S>>>(search, cloud, queries.points.from_row(row),
                                                forest(cloud, reference_side), scratch);
          }
        }
      });
}

}  // namespace mrc::detail
