#pragma once

// The index that chamfer, KNN and farthest point sampling share. A cloud's finite points are put in the order of a
// k-d tree, so that every aligned run of them is compact. Each run of 16 gets a box, and so does each run of as many
// boxes as a pack has lanes, level upon level. A box's children follow from its number, so there are no pointers, and
// one pack tests them all. docs/kernels.md tells the whole story.

#include <algorithm>
#include <limits>

#include "mrc/core/distance.hpp"
#include "mrc/core/points.hpp"
#include "mrc/cpu/machine.hpp"

namespace mrc::detail {

inline constexpr Size leaf_size = widest_pack;
/// Enough for the most points with the fewest lanes.
inline constexpr int most_levels = 28;

template <class T>
inline constexpr T infinite = std::numeric_limits<T>::infinity();

/// A table that keeps each column together, so that a pack loads the same field of consecutive rows.
template <class T>
struct Columns {
  T* data = nullptr;
  Size stride = 0;

  MRC_INLINE T* operator[](int column) const { return data + column * stride; }
  MRC_INLINE Columns from_row(Size row) const { return {data + row, stride}; }
};

/// Points have x, y, z and their index in the cloud. Boxes have the least of those four among their points, and then
/// the greatest x, y and z.
inline constexpr int index_column = 3, point_columns = 4, high_column = 4, box_columns = 7;

/// For work too short to repay sorting, the points keep their given order and have no boxes.
enum class Order { given, spatial };

/// One cloud's index.
template <class T>
struct Tree {
  Columns<T> points;  ///< Rows of NaN fill the last leaf.
  Columns<T> boxes;   ///< The leaves' boxes, then each level above. Empty boxes fill each level's last pack.
  Size size = 0;      ///< How many points are finite.
  int top = 0;        ///< The level that is a single pack. Level 0 holds the leaves' boxes.
  Index level_begin[most_levels + 1] = {};

  MRC_INLINE Size leaves() const { return ceil_div(size, leaf_size); }
  MRC_INLINE Size rows() const { return leaves() * leaf_size; }
  MRC_INLINE Size box_count() const { return level_begin[top + 1]; }

  void lay_out(Size finite_points, Size lanes) {
    size = finite_points;
    top = -1;
    Size packs = std::max<Size>(leaves(), 1);
    do {
      packs = ceil_div(packs, lanes);
      ++top;
      level_begin[top + 1] = static_cast<Index>(level_begin[top] + packs * lanes);
    } while (packs > 1);
  }

  static Size box_count_for(Size points, Size lanes) {
    Tree tree;
    tree.lay_out(points, lanes);
    return tree.box_count();
  }
};

/// A point in each lane.
template <class P>
struct PointPack {
  using T = P::T;
  P x, y, z;

  MRC_INLINE static PointPack load(Columns<T> table, Size row, int column = 0) {
    return {P::load(table[column] + row), P::load(table[column + 1] + row), P::load(table[column + 2] + row)};
  }
  MRC_INLINE static PointPack broadcast(Columns<T> table, Size row, int column = 0) {
    return {P(table[column][row]), P(table[column + 1][row]), P(table[column + 2][row])};
  }
  MRC_INLINE static PointPack broadcast(const Points<T>& points, Size cloud, Size point) {
    return {P(points(cloud, point, 0)), P(points(cloud, point, 1)), P(points(cloud, point, 2))};
  }

  /// The lanes that are not padding.
  MRC_INLINE P::Mask present() const { return equal(x, x); }

  MRC_INLINE P squared_distance(const PointPack& other) const {
    return squared_norm(x - other.x, y - other.y, z - other.z);
  }
  MRC_INLINE void raise(const PointPack& to) {
    x.raise(to.x);
    y.raise(to.y);
    z.raise(to.z);
  }
  MRC_INLINE void lower(const PointPack& to) {
    x.lower(to.x);
    y.lower(to.y);
    z.lower(to.z);
  }
};

/// A box in each lane. Its distances are rounded as those between points are, and rounding keeps order, so they are
/// never above the distance to a point inside: pruning by them is exact.
template <class P>
struct BoxPack {
  using T = P::T;
  PointPack<P> low, high;

  MRC_INLINE static BoxPack load(Columns<T> boxes, Size row) {
    return {PointPack<P>::load(boxes, row), PointPack<P>::load(boxes, row, high_column)};
  }
  MRC_INLINE static BoxPack broadcast(Columns<T> boxes, Size row) {
    return {PointPack<P>::broadcast(boxes, row), PointPack<P>::broadcast(boxes, row, high_column)};
  }

  MRC_INLINE P squared_distance(const PointPack<P>& point) const {
    PointPack<P> nearest = point;
    nearest.raise(low);
    nearest.lower(high);
    return point.squared_distance(nearest);
  }
  MRC_INLINE P squared_distance(const BoxPack& other) const {
    PointPack<P> nearest = low;
    nearest.raise(other.low);
    nearest.lower(other.high);
    return squared_distance(nearest);
  }
};

/// The least and the greatest of `count` values, which fill whole packs. NaN is passed over.
template <class P, class T>
MRC_INLINE T least_of(const T* values, Size count) {
  P least(infinite<T>);
  for (Size i = 0; i < count; i += P::lanes) least.lower(P::load(values + i));
  return least.least();
}

template <class P, class T>
MRC_INLINE T greatest_of(const T* values, Size count) {
  P greatest(-infinite<T>);
  for (Size i = 0; i < count; i += P::lanes) greatest.raise(P::load(values + i));
  return greatest.greatest();
}

}  // namespace mrc::detail
