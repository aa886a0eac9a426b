#pragma once

// A point's gap is its squared distance to the nearest sample so far, and the widest gap gives the next sample.

#include <algorithm>
#include <bit>

#include "mrc/cpu/build_index.hpp"

namespace mrc::detail {

/// The gaps of one cloud's points. Each box knows the widest gap inside it, and a sample that is farther from the box
/// than that changes nothing there.
template <class P>
class Gaps {
 public:
  using T = typename P::T;

  struct Widest {
    T gap;
    Size row;
  };

  MRC_INLINE Gaps(const Tree<T>& tree, Order order, T* scratch)
      : tree_(tree),
        gaps_(scratch),
        box_gaps_(gaps_ + tree.rows()),
        box_rows_(box_gaps_ + tree.box_count()),
        touched_(box_rows_ + tree.box_count()) {
    reset(tree.points[0], tree.rows(), gaps_);
    if (order == Order::spatial) reset(tree.boxes[0], tree.box_count(), box_gaps_);
  }

  /// Takes a sample among points in their given order.
  MRC_INLINE Widest take_by_scan(const PointPack<P>& sample) {
    P widest(no_gap), widest_first(0);
    for (Size row = 0; row < tree_.rows(); row += P::lanes) {
      const P gap = narrow(sample, row);
      widest_first.replace_if_less(widest, gap, P(index_to_lane<T>(row)));
      widest.raise(gap);
    }
    const T gap = widest.greatest();
    widest_first.replace_if_less(widest, P(gap), P(infinite<T>));
    const T first = widest_first.least();
    return {gap, lane_to_index(first) + std::countr_zero(equal_bits(widest_first, P(first)))};
  }

  /// Takes a sample: lists the boxes that it touches from the top down, and then renews their gaps from the bottom up.
  MRC_INLINE Widest take_by_boxes(const PointPack<P>& sample) {
    Range listed[most_levels];
    Size count = 0;
    const auto list_touched = [&](int level, Size first) MRC_INLINE_LAMBDA {
      const Size box = tree_.level_begin[level] + first;
      const P distance = BoxPack<P>::load(tree_.boxes, box).squared_distance(sample);
      const unsigned untouched = less_bits(P::load(box_gaps_ + box), distance);
      for (unsigned lanes = untouched ^ ((1U << P::lanes) - 1); lanes != 0; lanes &= lanes - 1) {
        touched_[count++] = index_to_lane<T>(first + std::countr_zero(lanes));
      }
    };
    list_touched(tree_.top, 0);
    listed[tree_.top] = {0, count};
    for (int level = tree_.top; level > 0; --level) {
      for (Size i = listed[level].begin; i < listed[level].end; ++i)
        list_touched(level - 1, lane_to_index(touched_[i]) * P::lanes);
      listed[level - 1] = {listed[level].end, count};
    }

    for (Size i = listed[0].begin; i < listed[0].end; ++i) {
      const Size leaf = lane_to_index(touched_[i]);
      record(leaf, narrow_leaf(sample, leaf * leaf_size));
    }
    for (int level = 1; level <= tree_.top; ++level) {
      for (Size i = listed[level].begin; i < listed[level].end; ++i) {
        const Size box = lane_to_index(touched_[i]);
        record(tree_.level_begin[level] + box, widest_of_boxes(tree_.level_begin[level - 1] + box * P::lanes));
      }
    }
    return widest_of_boxes(tree_.level_begin[tree_.top]);
  }

 private:
  static constexpr T no_gap = -1;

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

  MRC_INLINE Widest narrow_leaf(const PointPack<P>& sample, Size first) {
    P widest = narrow(sample, first);
    MRC_UNROLL
    for (Size i = P::lanes; i < leaf_size; i += P::lanes) widest.raise(narrow(sample, first + i));
    const T gap = widest.greatest();
    unsigned tied = 0;
    MRC_UNROLL
    for (Size i = 0; i < leaf_size; i += P::lanes) tied |= equal_bits(P::load(gaps_ + first + i), P(gap)) << i;
    return {gap, first + lane_of_lowest(tied, [&](int i) { return tree_.points[index_column][first + i]; })};
  }

  MRC_INLINE Widest widest_of_boxes(Size first) const {
    const P gaps = P::load(box_gaps_ + first);
    const T gap = gaps.greatest();
    const auto row = [&](int lane) { return lane_to_index(box_rows_[first + lane]); };
    return {gap,
            row(lane_of_lowest(equal_bits(gaps, P(gap)), [&](int i) { return tree_.points[index_column][row(i)]; }))};
  }

  MRC_INLINE void record(Size box, Widest widest) {
    box_gaps_[box] = widest.gap;
    box_rows_[box] = index_to_lane<T>(widest.row);
  }

  const Tree<T> tree_;
  T *gaps_, *box_gaps_, *box_rows_, *touched_;
};

/// Samples from the point `start`, which is finite, until there are `count` or no gap is left. Returns how many.
template <class P, class T>
MRC_INLINE Size sample_gaps(const Tree<T>& tree, Order order, Size start, Size count, T* scratch, Index* out) {
  const T* const indices = tree.points[index_column];
  Gaps<P> gaps(tree, order, scratch);
  typename Gaps<P>::Widest next{infinite<T>, 0};
  while (indices[next.row] != index_to_lane<T>(start)) ++next.row;
  Size taken = 0;
  while (taken < count && next.gap > 0) {
    out[taken++] = lane_to_index(indices[next.row]);
    const auto sample = PointPack<P>::broadcast(tree.points, next.row);
    next = order == Order::spatial ? gaps.take_by_boxes(sample) : gaps.take_by_scan(sample);
  }
  return taken;
}

/// What is left when no gap is: the copies of samples, and then the non-finite points, each in their order.
template <class T>
void sample_rest(const Points<T>& points, Size cloud, Size taken, Size count, T* is_taken, Index* out) {
  const Size length = points.length(cloud);
  std::fill_n(is_taken, length, T{0});
  for (Size i = 0; i < taken; ++i) is_taken[out[i]] = 1;
  for (const bool finite : {true, false}) {
    for (Index i = 0; i < length && taken < count; ++i) {
      if (is_taken[i] == 0 && is_finite(points, cloud, i) == finite) out[taken++] = i;
    }
  }
  std::fill(out + taken, out + count, no_index);
}

template <class T>
void farthest_points(Machine& machine, const Points<T>& points, Size count, Index start, Index* out) {
  if (count == 0) return;
  const Order order = count > 128 && points.size > 1024 ? Order::spatial : Order::given;
  const Tree<T>* const trees = build_index(machine, points, no_clouds<T>, order);
  Tree<T> fullest;
  fullest.lay_out(points.size, search_lanes<T>(machine.isa()));
  machine.for_ranges_simd<T, Workload::search>(
      points.clouds, count * std::min<Size>(points.size / 4, 400), fullest.rows() + 3 * fullest.box_count(),
      [&]<class S>(S, Range clouds, T* scratch) MRC_INLINE_LAMBDA {
        for (Size cloud = clouds.begin; cloud < clouds.end; ++cloud) {
          Index* const samples = out + cloud * count;
          Size first = start < points.length(cloud) ? start : 0, taken = 0;
          if (first < points.length(cloud) && !is_finite(points, cloud, first)) {
            samples[taken++] = static_cast<Index>(first);
            for (first = 0; trees[cloud].size > 0 && !is_finite(points, cloud, first);) ++first;
          }
          if (trees[cloud].size > 0) {
            taken += sample_gaps<Pack<S>>(trees[cloud], order, first, count - taken, scratch, samples + taken);
          }
          if (taken < count) sample_rest(points, cloud, taken, count, scratch, samples);
        }
      });
}

}  // namespace mrc::detail
