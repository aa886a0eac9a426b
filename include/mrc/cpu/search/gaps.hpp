#pragma once

// In farthest point sampling, a point's gap is its squared distance to the nearest sample so far.

#include <algorithm>
#include <bit>

#include "mrc/cpu/search/spatial_index.hpp"

namespace mrc::detail {

/// The gaps of one cloud's points. Each box knows the widest gap inside it, and a sample that is farther from the box
/// than that changes nothing there.
template <class P>
class Gaps {
 public:
  using T = P::T;

  /// Of equal gaps, that of the lowest index.
  struct Widest {
    T gap;
    T index;
  };

  MRC_INLINE Gaps(const Tree<T>& tree, Order order, T* scratch)
      : tree_(tree),
        gaps_(scratch),
        box_gaps_(gaps_ + tree.rows()),
        box_owners_(box_gaps_ + tree.box_count()),
        numbers_(box_owners_ + tree.box_count()),
        touched_(numbers_ + tree.box_count()) {
    reset(tree.points[0], tree.rows(), gaps_);
    if (order == Order::given) return;
    reset(tree.boxes[0], tree.box_count(), box_gaps_);
    std::copy_n(tree.boxes[index_column], tree.box_count(), box_owners_);
    for (Size box = 0; box < boxes_at(0); ++box) numbers_[box] = index_to_lane<T>(box);
    // Going through a few packs in a row is quicker than waiting for one more level.
    while (boxes_at(top_) > 8 * P::lanes) ++top_;
  }

  /// Takes a sample, if the points are in their given order.
  MRC_INLINE Widest take_by_scan(const PointPack<P>& sample) {
    P widest(no_gap), owner(infinite<T>);
    for (Size row = 0; row < tree_.rows(); row += P::lanes) {
      const P gap = narrow(sample, row);
      owner.replace_if_less(widest, gap, P::load(tree_.points[index_column] + row));
      widest.raise(gap);
    }
    const T gap = widest.greatest();
    owner.replace_if_less(widest, P(gap), P(infinite<T>));
    return {gap, owner.least()};
  }

  /// Takes a sample: lists the boxes that it touches from the top down, and then renews their gaps from the bottom up.
  MRC_INLINE Widest take_by_boxes(const PointPack<P>& sample) {
    Size end = 0;
    for (Size first = 0; first < boxes_at(top_); first += P::lanes) end = list_touched(sample, top_, first, end);
    Range listed[most_levels];
    listed[top_] = {0, end};
    for (int level = top_; level > 0; --level) {
      for (Size i = listed[level].begin; i < listed[level].end; ++i) {
        end = list_touched(sample, level - 1, touched(i) * P::lanes, end);
      }
      listed[level - 1] = {listed[level].end, end};
    }

    for (Size i = listed[0].begin; i < end; ++i) {
      const Size leaf = touched(i), first = leaf * leaf_size;
      MRC_UNROLL
      for (Size row = 0; row < leaf_size; row += P::lanes) narrow(sample, first + row);
      record(leaf, widest_of(gaps_ + first, tree_.points[index_column] + first, leaf_size));
    }
    for (int level = 1; level <= top_; ++level) {
      for (Size i = listed[level].begin; i < listed[level].end; ++i) {
        record(tree_.level_begin[level] + touched(i), widest_of_boxes(level - 1, touched(i) * P::lanes, P::lanes));
      }
    }
    return widest_of_boxes(top_, 0, boxes_at(top_));
  }

 private:
  static constexpr T no_gap = -1;

  MRC_INLINE Size boxes_at(int level) const { return tree_.level_begin[level + 1] - tree_.level_begin[level]; }
  MRC_INLINE Size touched(Size i) const { return lane_to_index(touched_[i]); }

  /// Padding, whose x is not finite, has no gap.
  MRC_INLINE static void reset(const T* x, Size count, T* gaps) {
    for (Size i = 0; i < count; i += P::lanes) {
      P gap(no_gap);
      gap.replace_if_less(P::load(x + i), P(infinite<T>), P(infinite<T>));
      gap.store(gaps + i);
    }
  }

  MRC_INLINE P narrow(const PointPack<P>& sample, Size row) {
    P gap = P::load(gaps_ + row);
    gap.lower(sample.squared_distance(PointPack<P>::load(tree_.points, row)));
    gap.store(gaps_ + row);
    return gap;
  }

  /// Adds to the list, which has `end` entries, those of a pack of boxes that the sample touches. Returns the new end.
  MRC_INLINE Size list_touched(const PointPack<P>& sample, int level, Size first, Size end) {
    const Size box = tree_.level_begin[level] + first;
    const unsigned lanes =
        less_bits(BoxPack<P>::load(tree_.boxes, box).squared_distance(sample), P::load(box_gaps_ + box));
    P numbers = P::load(numbers_ + first);
    numbers.partition(lanes);
    numbers.store(touched_ + end);
    return end + std::popcount(lanes);
  }

  MRC_INLINE static Widest widest_of(const T* gaps, const T* owners, Size count) {
    const T gap = greatest_of<P>(gaps, count);
    P lowest(infinite<T>);
    for (Size i = 0; i < count; i += P::lanes) {
      P owner = P::load(owners + i);
      owner.replace_if_less(P::load(gaps + i), P(gap), P(infinite<T>));
      lowest.lower(owner);
    }
    return {gap, lowest.least()};
  }

  MRC_INLINE Widest widest_of_boxes(int level, Size first, Size count) const {
    const Size box = tree_.level_begin[level] + first;
    return widest_of(box_gaps_ + box, box_owners_ + box, count);
  }

  MRC_INLINE void record(Size box, Widest widest) {
    box_gaps_[box] = widest.gap;
    box_owners_[box] = widest.index;
  }

  const Tree<T> tree_;
  T *gaps_, *box_gaps_, *box_owners_;
  T *numbers_, *touched_;  ///< Boxes by their place in their level, as lanes: all of them, and those a sample touches.
  int top_ = 0;
};

template <class T>
Size gaps_scratch(Size points, Size lanes) {
  return round_up(points, leaf_size) + 4 * Tree<T>::box_count_for(points, lanes);
}

}  // namespace mrc::detail
