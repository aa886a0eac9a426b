#pragma once

// One step of the k-d order: the points of a run that are lowest along its longest axis move to its front.

#include <algorithm>
#include <bit>

#include "mrc/cpu/search/spatial_index.hpp"

namespace mrc::detail {

/// The front takes the keys below `value`, and `ties` of those equal to it.
template <class T>
struct Cut {
  T value;
  Size ties;
};

/// The cut that gives the front `wanted` of `count` keys, which lie in [low, high]. Counting is far cheaper than
/// moving, so it guesses, counts, and guesses again. The interval shrinks to keys that exist, and so leaps over the
/// voids between clusters.
template <class P, class T>
MRC_INLINE Cut<T> find_cut(const T* keys, Size count, Size wanted, T low, T high) {
  constexpr T least_share = 1.0 / 32;  // Of the interval, so that it shrinks however uneven the keys are.
  Size below_low = 0, up_to_high = count;
  while (low < high) {
    const T share = std::clamp<T>(static_cast<T>(wanted - below_low) / static_cast<T>(up_to_high - below_low),
                                  least_share, 1 - least_share);
    T guess = low * (1 - share) + high * share;
    if (guess <= low || guess > high) guess = high;
    Size below = 0;
    P last_below(low), first_above(high);
    for (Size i = 0; i < count; i += P::lanes) {
      const P key = P::load(keys + i);
      P lower(low), upper = key;
      lower.replace_if_less(key, P(guess), key);
      upper.replace_if_less(key, P(guess), P(high));
      last_below.raise(lower);
      first_above.lower(upper);
      below += std::popcount(less_bits(key, P(guess)));
    }
    if (below == wanted) return {guess, 0};
    if (below < wanted) {
      low = first_above.least();
      below_low = below;
    } else {
      high = last_below.greatest();
      up_to_high = below;
    }
  }
  return {low, wanted - below_low};
}

/// Moves the rows before the cut to the front, in place. Each pack is stored whole at both ends, and the lanes that do
/// not belong there are overwritten later. Setting a block from each end aside makes the room for that.
template <class P, class T>
MRC_INLINE void partition(Columns<T> points, Size count, int axis, Cut<T> cut) {
  constexpr Size block = 8 * leaf_size;
  alignas(64) T aside_values[2 * block * point_columns];
  const Columns<T> aside{aside_values, 2 * block};
  const Size set_aside = std::min(count, 2 * block);
  Range unread{std::min(count, block), std::min(count, block) + count - set_aside}, unwritten{0, count};
  for (Size row = 0; row < set_aside; row += P::lanes) {
    const Size from = row < block ? row : row + unread.size();
    MRC_UNROLL
    for (int column = 0; column < point_columns; ++column) P::load(points[column] + from).store(aside[column] + row);
  }

  const auto move_pack = [&](Columns<T> from) MRC_INLINE_LAMBDA {
    const P key = P::load(from[axis]);
    unsigned chosen = less_bits(key, P(cut.value));
    if (cut.ties > 0) {
      for (unsigned tied = equal(key, P(cut.value)).bits(); tied != 0 && cut.ties > 0; tied &= tied - 1, --cut.ties) {
        chosen |= tied & -tied;
      }
    }
    MRC_UNROLL
    for (int column = 0; column < point_columns; ++column) {
      P values = P::load(from[column]);
      values.partition(chosen);
      values.store(points[column] + unwritten.begin);
      values.store(points[column] + unwritten.end - P::lanes);
    }
    unwritten.begin += std::popcount(chosen);
    unwritten.end -= P::lanes - std::popcount(chosen);
  };
  while (unread.size() > 0) {
    const bool front_is_tighter = unread.begin - unwritten.begin < unwritten.end - unread.end;
    for (Size left = std::min(block, unread.size()); left > 0; left -= P::lanes) {
      move_pack(points.from_row(front_is_tighter ? (unread.begin += P::lanes) - P::lanes : unread.end -= P::lanes));
    }
  }
  for (Size row = 0; row < set_aside; row += P::lanes) move_pack(aside.from_row(row));
}

/// Puts the `front` lowest of `count` rows first. Both are whole leaves.
template <class P, class T>
MRC_INLINE void split(Columns<T> points, Size count, Size front) {
  const P above_all(infinite<T>), below_all(-infinite<T>);
  BoxPack<P> box{{above_all, above_all, above_all}, {below_all, below_all, below_all}};
  for (Size row = 0; row < count; row += P::lanes) {
    const auto pack = PointPack<P>::load(points, row);
    box.low.lower(pack);
    box.high.raise(pack);
  }
  const T low[3] = {box.low.x.least(), box.low.y.least(), box.low.z.least()};
  const T high[3] = {box.high.x.greatest(), box.high.y.greatest(), box.high.z.greatest()};
  int longest = 0;
  for (int axis = 1; axis < 3; ++axis) {
    if (high[axis] - low[axis] > high[longest] - low[longest]) longest = axis;
  }
  partition<P>(points, count, longest, find_cut<P>(points[longest], count, front, low[longest], high[longest]));
}

}  // namespace mrc::detail
