#pragma once

// Nearest neighbours, for a packet of nearby queries at a time. The packet walks the tree as one, so it shares every
// load and branch, and enters a box if any of its lanes could gain from it.

#include <algorithm>
#include <bit>

#include "mrc/cpu/build_index.hpp"
#include "mrc/cpu/nearest.hpp"

namespace mrc::detail {

/// A packet's way through a tree: depth first, and among siblings from the nearest to the packet's centre outwards.
template <class P>
class Walk {
 public:
  using T = typename P::T;
  static constexpr Size done = -1;

  MRC_INLINE Walk(const Tree<T>& tree, const PointPack<P>& queries, Order order)
      : tree_(tree), queries_(queries), level_(tree.top), order_(order) {
    if (order == Order::given) return;
    const auto span = [](const P& values, P& low, P& high, P& centre) MRC_INLINE_LAMBDA {
      P least(infinite<T>), greatest(-infinite<T>);
      least.lower(values);
      greatest.raise(values);
      low = P(least.least());
      high = P(greatest.greatest());
      centre = low * P(0.5) + high * P(0.5);
    };
    span(queries.x, box_.low.x, box_.high.x, centre_.x);
    span(queries.y, box_.low.y, box_.high.y, centre_.y);
    span(queries.z, box_.low.z, box_.high.z, centre_.z);
    open(0);
  }

  /// The next leaf that could hold a point that precedes `worst` in some lane, or `done`.
  MRC_INLINE Size next_leaf(const Match<P>& worst) {
    if (order_ == Order::given) return leaves_met_ < tree_.leaves() ? leaves_met_++ : done;
    P farthest(0);
    farthest.raise(worst.distance + (queries_.x - queries_.x));  // Lanes without a query drop out as NaN.
    const P reach(farthest.greatest());
    while (true) {
      Siblings& siblings = path_[level_];
      P order = siblings.order;
      order.replace_if_less(reach, siblings.distance, P(infinite<T>));
      const T nearest = order.least();
      if (nearest == infinite<T>) {
        if (++level_ > tree_.top) return done;
        continue;
      }
      const Columns<T> boxes = tree_.boxes.from_row(tree_.level_begin[level_] + siblings.first);
      const int lane = lane_of_lowest(equal_bits(order, P(nearest)), [&](int i) { return boxes[index_column][i]; });
      siblings.order.replace_if_less(P(0), P::load(one_lane + widest_pack - lane), P(infinite<T>));
      // With its lowest index, a box of ties is ruled out as one point would be, so duplicates cost nothing.
      const Match<P> best_case{BoxPack<P>::broadcast(boxes, lane).squared_distance(queries_),
                               P(boxes[index_column][lane])};
      if ((best_case < worst).bits() == 0) continue;
      if (level_ == 0) return siblings.first + lane;
      --level_;
      open((siblings.first + lane) * P::lanes);
    }
  }

 private:
  static constexpr T one_lane[2 * widest_pack] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};

  struct Siblings {
    P distance;  ///< From the packet's box.
    P order;     ///< Infinite once visited.
    Size first;
  };

  MRC_INLINE void open(Size first) {
    const auto boxes = BoxPack<P>::load(tree_.boxes, tree_.level_begin[level_] + first);
    P order(std::numeric_limits<T>::max());
    order.lower(boxes.squared_distance(centre_));
    path_[level_] = {boxes.squared_distance(box_), order, first};
  }

  const Tree<T>& tree_;
  PointPack<P> queries_, centre_;
  BoxPack<P> box_;
  Siblings path_[most_levels];
  int level_;
  Order order_;
  Size leaves_met_ = 0;
};

/// Sorting a point costs about as much as this many distances.
inline Order order_for(Size queries, Size references, Size passes) {
  constexpr Size distances_to_sort = 300;
  return queries * references / distances_to_sort > (queries + references) / passes ? Order::spatial : Order::given;
}

/// One direction of a search between two batches of trees.
template <class T>
struct Search {
  const Tree<T>* queries;
  const Tree<T>* references;
  Size size;  ///< The queries that `out` has room for in each cloud.
  NeighbourArrays<T> out;
};

/// Answers the packet of queries at `packet`. `out` is their cloud's, and has k entries for each query.
template <class P, class List, class T>
MRC_INLINE void search_packet(Columns<T> packet, const Tree<T>& references, Order order, Size k, NeighbourArrays<T> out,
                              T* scratch) {
  const auto queries = PointPack<P>::load(packet, 0);
  const Size ranks = std::min(k, references.size);
  List list(ranks, scratch);
  Walk<P> walk(references, queries, order);
  for (Size leaf = 0; (leaf = walk.next_leaf(list.worst())) != walk.done;) {
    list.meet(queries, references.points.from_row(leaf * leaf_size));
  }
  list.finish();

  for (unsigned lanes = equal_bits(queries.x, queries.x); lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const Size first = lane_to_index(packet[index_column][lane]) * k;
    for (Size rank = 0; rank < ranks; ++rank) {
      const Match<P> match = list[rank];
      if (out.squared_distances != nullptr) out.squared_distances[first + rank] = match.distance.v[lane];
      if (out.indices != nullptr) out.indices[first + rank] = lane_to_index<T>(match.index.v[lane]);
    }
  }
}

/// Writes the k nearest references of every query. Either of `out`'s arrays may be null.
template <template <class> class List, class T>
void run_search(Machine& machine, const Search<T>& search, Size clouds, Size reference_size, Order order, Size k) {
  const auto out_of = [&](Size cloud) {
    const auto [distances, indices] = search.out;
    const Size first = cloud * search.size * k;
    return NeighbourArrays<T>{distances == nullptr ? nullptr : distances + first,
                              indices == nullptr ? nullptr : indices + first};
  };
  for (Size cloud = 0; cloud < clouds; ++cloud) {
    if (search.queries[cloud].size == search.size && search.references[cloud].size >= k) continue;
    const NeighbourArrays<T> out = out_of(cloud);
    if (out.squared_distances != nullptr) std::fill_n(out.squared_distances, search.size * k, infinite<T>);
    if (out.indices != nullptr) std::fill_n(out.indices, search.size * k, no_index);
  }

  const Size leaves = ceil_div(search.size, leaf_size), ranks = std::min(k, reference_size);
  const Size points_met = order == Order::spatial ? std::min(reference_size, 400 + 4 * k) : reference_size;
  machine.for_ranges_simd<T, Workload::search>(
      clouds * leaves, points_met * (2 + ranks), nearest_scratch(ranks),
      [&]<class S>(S, Range items, T* scratch) MRC_INLINE_LAMBDA {
        for (Size item = items.begin; item < items.end; ++item) {
          const Size cloud = item / leaves, first = item % leaves * leaf_size;
          const Tree<T>&queries = search.queries[cloud], &references = search.references[cloud];
          if (first >= queries.size || references.size == 0) continue;
          for (Size row = first; row < first + leaf_size; row += S::lanes) {
            search_packet<Pack<S>, List<Pack<S>>>(queries.points.from_row(row), references, order, k, out_of(cloud),
                                                  scratch);
          }
        }
      });
}

}  // namespace mrc::detail
