#pragma once

#include <bit>
#include <limits>

#include "mrc/cpu/search/nearest.hpp"

namespace mrc::detail {

/// A packet's way through a tree. It goes depth first, and takes a box's children by their distance from a guide: the
/// most central of the queries that need the box. So an outlier does not lead the others astray, nor they it.
template <class P>
class Walk {
 public:
  using T = P::T;

  /// Bit i of `which` stands for leaf `first + i`.
  struct Leaves {
    Size first;
    unsigned which;
  };

  MRC_INLINE Walk(const Tree<T>& tree, Columns<T> packet)
      : tree_(tree), packet_(packet), queries_(PointPack<P>::load(packet, 0)), level_(tree.top) {
    box_ = {{least(0), least(1), least(2)}, {greatest(0), greatest(1), greatest(2)}};
    const auto middle = [](const P& low, const P& high) MRC_INLINE_LAMBDA { return low * P(0.5) + high * P(0.5); };
    off_centre_ = finite(queries_.squared_distance(
        {middle(box_.low.x, box_.high.x), middle(box_.low.y, box_.high.y), middle(box_.low.z, box_.high.z)}));
    open(0, queries_.present());
  }

  /// More leaves that could hold a point that precedes `worst` in some lane, or none at the end. With `in_bulk`, it
  /// gives sibling leaves together, in no order, as soon as every query has a bound.
  MRC_INLINE Leaves next(const Match<P>& worst, bool in_bulk) {
    P farthest(0);
    farthest.replace(queries_.present(), worst.distance);
    const T reach = farthest.greatest();
    while (level_ <= tree_.top) {
      Siblings& siblings = path_[level_];
      if (in_bulk && level_ == 0 && reach < infinite<T>) {
        ++level_;
        const unsigned which =
            needed_leaves(siblings.first, worst.distance) & less_bits(siblings.turns, P(infinite<T>));
        if (which != 0) return {siblings.first, which};
        continue;
      }
      P turns = siblings.turns;
      turns.replace_if_less(P(reach), siblings.distances, P(infinite<T>));
      const T turn = turns.least();
      if (turn == infinite<T>) {
        ++level_;
        continue;
      }
      const Columns<T> boxes = tree_.boxes.from_row(tree_.level_begin[level_] + siblings.first);
      const int lane = lowest_of(boxes[index_column], equal(turns, P(turn)).bits());
      // With its lowest index, a box of ties is ruled out as one point would be, so duplicates are not all met.
      const Match<P> best_case{BoxPack<P>::broadcast(boxes, lane).squared_distance(queries_),
                               P(boxes[index_column][lane])};
      siblings.turns.replace(equal(P::load(boxes[index_column]), best_case.index), P(infinite<T>));
      const auto in_need = best_case < worst;
      if (in_need.bits() == 0) continue;
      if (level_ == 0) return {siblings.first, 1U << lane};
      --level_;
      open((siblings.first + lane) * P::lanes, in_need);
    }
    return {};
  }

 private:
  struct Siblings {
    P distances;  ///< From the packet's box.
    P turns;      ///< The lowest goes next. Infinite once visited.
    Size first;
  };

  MRC_INLINE P least(int axis) const { return P(least_of<P>(packet_[axis], P::lanes)); }
  MRC_INLINE P greatest(int axis) const { return P(greatest_of<P>(packet_[axis], P::lanes)); }

  MRC_INLINE static P finite(const P& distances) {
    P capped(std::numeric_limits<T>::max());
    capped.lower(distances);
    return capped;
  }

  /// Of the lanes in `tied`, the one with the lowest index.
  MRC_INLINE static int lowest_of(const T* indices, unsigned tied) {
    int lowest = std::countr_zero(tied);
    while ((tied &= tied - 1) != 0) {
      if (indices[std::countr_zero(tied)] < indices[lowest]) lowest = std::countr_zero(tied);
    }
    return lowest;
  }

  /// Which of a pack of leaves are within some query's bound.
  MRC_INLINE unsigned needed_leaves(Size first, const P& bounds) const {
    const auto boxes = BoxPack<P>::load(tree_.boxes, first);
    T bound[P::lanes];
    bounds.store(bound);
    P excess(infinite<T>);
    MRC_UNROLL
    for (Size i = 0; i < P::lanes; ++i)
      excess.lower(boxes.squared_distance(PointPack<P>::broadcast(packet_, i)) - P(bound[i]));
    return ~less_bits(P(0), excess);
  }

  MRC_INLINE void open(Size first, const P::Mask& in_need) {
    P off_centre(infinite<T>);
    off_centre.replace(in_need, off_centre_);
    const int guide = std::countr_zero(equal(off_centre, P(off_centre.least())).bits());
    const auto boxes = BoxPack<P>::load(tree_.boxes, tree_.level_begin[level_] + first);
    path_[level_] = {boxes.squared_distance(box_),
                     finite(boxes.squared_distance(PointPack<P>::broadcast(packet_, guide))), first};
  }

  const Tree<T>& tree_;
  Columns<T> packet_;
  PointPack<P> queries_;
  BoxPack<P> box_;
  P off_centre_;
  Siblings path_[most_levels];
  int level_;
};

}  // namespace mrc::detail
