#pragma once

// What a packet of queries, one to a lane, has found so far. Each kind of list takes in a whole leaf with `meet_leaf`,
// or with `meet_next` a point whose index is above all before it. A point must precede `worst` to get in. `finish`
// leaves the ranks in scratch memory, nearest first, each as a pack of distances and a pack of indices.

#include <bit>

#include "mrc/cpu/search/spatial_index.hpp"

namespace mrc::detail {

/// A neighbour for each lane. They are ordered by distance and then by index, and a NaN precedes nothing.
template <class P>
struct Match {
  using T = P::T;
  P distance, index;

  /// Not even a point at an infinite distance precedes this.
  MRC_INLINE static Match none() { return {P(infinite<T>), P(index_to_lane<T>(no_index))}; }

  MRC_INLINE static Match load(const T* ranks, Size rank) {
    return {P::load(ranks + 2 * rank * P::lanes), P::load(ranks + (2 * rank + 1) * P::lanes)};
  }
  MRC_INLINE void store(T* ranks, Size rank) const {
    distance.store(ranks + 2 * rank * P::lanes);
    index.store(ranks + (2 * rank + 1) * P::lanes);
  }

  MRC_INLINE P::Mask operator<(const Match& other) const {
    return precedes(distance, index, other.distance, other.index);
  }
  MRC_INLINE void replace(const P::Mask& where, const Match& with) {
    distance.replace(where, with.distance);
    index.replace(where, with.index);
  }
};

/// For k = 1, in registers.
template <class P>
class NearestOne {
 public:
  using T = P::T;

  MRC_INLINE NearestOne(Size, T* scratch) : ranks_(scratch) {}

  MRC_INLINE void meet_leaf(const PointPack<P>& queries, Columns<T> leaf) {
    P distances[leaf_size];
    Match<P> nearest{P(infinite<T>), P(infinite<T>)};
    MRC_UNROLL
    for (Size i = 0; i < leaf_size; ++i) {
      distances[i] = queries.squared_distance(PointPack<P>::broadcast(leaf, i));
      nearest.distance.lower(distances[i]);
    }
    // Finding the owner afterwards keeps the comparisons from waiting for each other.
    MRC_UNROLL
    for (Size i = 0; i < leaf_size; ++i) {
      P index(leaf[index_column][i]);
      index.replace_if_less(nearest.distance, distances[i], P(infinite<T>));
      nearest.index.lower(index);
    }
    best_.replace(nearest < best_, nearest);
  }

  MRC_INLINE void meet_next(const Match<P>& point) {
    best_.index.replace_if_less(point.distance, best_.distance, point.index);
    best_.distance.lower(point.distance);
  }

  MRC_INLINE Match<P> worst() const { return best_; }
  MRC_INLINE void finish() { best_.store(ranks_, 0); }

 private:
  T* ranks_;
  Match<P> best_ = Match<P>::none();
};

/// For any k. A short list takes each newcomer at once. A long one lets them queue, and then merges them in with a
/// bitonic network, which makes the same comparisons in every lane.
template <class P>
class NearestMany {
 public:
  using T = P::T;

  MRC_INLINE NearestMany(Size k, T* scratch)
      : ranks_(scratch), k_(k), kept_(k > longest_short_list ? std::bit_ceil<std::size_t>(k) : k), end_(kept_) {
    for (Size rank = 0; rank < kept_; ++rank) Match<P>::none().store(ranks_, rank);
  }

  MRC_INLINE void meet_leaf(const PointPack<P>& queries, Columns<T> leaf) {
    Match<P> newcomers[leaf_size];
    const Match<P> bar = worst();
    Size count = 0;
    for (Size i = 0; i < leaf_size; ++i) {
      newcomers[count] = {queries.squared_distance(PointPack<P>::broadcast(leaf, i)), P(leaf[index_column][i])};
      count += (newcomers[count] < bar).bits() != 0;
    }
    for (Size i = 0; i < count; ++i) admit(newcomers[i]);
  }

  MRC_INLINE void meet_next(const Match<P>& point) {
    if (less_bits(point.distance, worst().distance) != 0) admit(point);
  }

  MRC_INLINE Match<P> worst() const { return at(k_ - 1); }

  MRC_INLINE void finish() {
    if (end_ == kept_) return;
    for (Size half = 1; half < end_ - kept_; half *= 2) merge_halves({kept_, end_}, half, end_);
    merge_halves({0, end_}, kept_, kept_);
    end_ = kept_;
  }

 private:
  static constexpr Size longest_short_list = 20;

  MRC_INLINE Match<P> at(Size rank) const { return Match<P>::load(ranks_, rank); }

  MRC_INLINE void admit(const Match<P>& newcomer) {
    if (k_ <= longest_short_list) return insert(newcomer);
    newcomer.store(ranks_, end_++);
    if (end_ == 2 * kept_) finish();
  }

  /// From the far end, each rank keeps its entry, takes the newcomer, or takes the entry that the newcomer displaced.
  MRC_INLINE void insert(const Match<P>& newcomer) {
    Match<P> entry = worst();
    entry.replace(newcomer < entry, newcomer);
    for (Size rank = k_ - 1; rank > 0; --rank) {
      Match<P> nearer = at(rank - 1);
      const auto displaced = newcomer < nearer;
      entry.replace(displaced, nearer);
      entry.store(ranks_, rank);
      nearer.replace(displaced, newcomer);
      entry = nearer;
    }
    entry.store(ranks_, 0);
  }

  /// Merges each pair of sorted runs of `half` entries, but leaves those from `wanted` on unsorted.
  MRC_INLINE void merge_halves(Range ranks, Size half, Size wanted) {
    for (Size step = half, partner = 2 * half - 1; step > 0; step /= 2, partner = step, ranks.end = wanted) {
      for (Size upper = ranks.begin + step; upper < ranks.end; upper = (upper + 1) | step) {
        const Match<P> a = at(upper ^ partner), b = at(upper);
        const auto swapped = b < a;
        Match<P> first = a, second = b;
        first.replace(swapped, b);
        second.replace(swapped, a);
        first.store(ranks_, upper ^ partner);
        second.store(ranks_, upper);
      }
    }
  }

  T* ranks_;
  Size k_, kept_, end_;
};

/// The scratch values that a list of k needs.
inline Size nearest_scratch(Size k) { return 4 * widest_pack * static_cast<Size>(std::bit_ceil<std::size_t>(k)); }

}  // namespace mrc::detail
