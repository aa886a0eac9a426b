#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <new>

#include "mrc/cpu/search/split.hpp"

namespace mrc::detail {

/// The trees of one batch of clouds, or of two: the sides of a search.
template <class T>
struct Forest {
  const Tree<T>* trees;
  Size clouds, sides;

  MRC_INLINE const Tree<T>& operator()(Size cloud, Size side) const { return trees[cloud * sides + side]; }
};

template <class T>
bool is_finite(const Points<T>& points, Size cloud, Size point) {
  return std::isfinite(points(cloud, point, 0)) && std::isfinite(points(cloud, point, 1)) &&
         std::isfinite(points(cloud, point, 2));
}

template <class T>
void load_points(const Points<T> points, Size cloud, Size lanes, Tree<T>& tree) {
  const Columns<T> table = tree.points;
  Size row = 0;
  for (Size i = 0, length = points.length(cloud); i < length; ++i) {
    if (!is_finite(points, cloud, i)) continue;
    MRC_UNROLL
    for (int axis = 0; axis < 3; ++axis) table[axis][row] = points(cloud, i, axis);
    table[index_column][row++] = index_to_lane<T>(i);
  }
  tree.lay_out(row, lanes);
  for (int column = 0; column < point_columns; ++column) {
    std::fill(table[column] + row, table[column] + tree.rows(), std::numeric_limits<T>::quiet_NaN());
  }
}

/// Where a run of rows is split: near its middle, between two of the largest boxes that it spans.
MRC_INLINE Size split_row(Range rows, Size lanes) {
  int shift = std::countr_zero<std::size_t>(leaf_size);
  while (lanes << shift < rows.size()) shift += std::countr_zero<std::size_t>(lanes);
  return rows.begin + (((rows.size() >> shift) + 1) / 2 << shift);
}

/// One of the 2^depth runs that `depth` rounds of splits leave. It may be empty.
inline Range piece_of(Range rows, Size lanes, int depth, Size piece) {
  for (int bit = depth - 1; bit >= 0; --bit) {
    const Size middle = split_row(rows, lanes);
    rows = (piece >> bit & 1) != 0 ? Range{middle, rows.end} : Range{rows.begin, middle};
  }
  return rows;
}

/// Splits `rows`, and with `to_leaves` their halves in turn.
template <class P, class T>
MRC_INLINE void sort_rows(Columns<T> points, Range rows, bool to_leaves) {
  Range waiting[2 * most_levels];
  int count = 0;
  for (waiting[count++] = rows; count > 0;) {
    rows = waiting[--count];
    if (rows.size() <= leaf_size) continue;
    const Size middle = split_row(rows, P::lanes);
    split<P>(points.from_row(rows.begin), rows.size(), middle - rows.begin);
    if (!to_leaves) return;
    waiting[count++] = {middle, rows.end};
    waiting[count++] = {rows.begin, middle};
  }
}

/// Writes the box around `count` rows of `inner`, whose greatest coordinates begin at column `high`.
template <class P, class T>
MRC_INLINE void enclose(Columns<T> inner, int high, Size count, Columns<T> box) {
  for (int column = 0; column < point_columns; ++column) *box[column] = least_of<P>(inner[column], count);
  for (int axis = 0; axis < 3; ++axis) *box[high_column + axis] = greatest_of<P>(inner[high + axis], count);
}

/// Given the leaves' boxes, writes all the others.
template <class P, class T>
MRC_INLINE void enclose_boxes(const Tree<T>& tree) {
  Size box = tree.leaves();
  for (int level = 0; level <= tree.top; ++level) {
    for (; box < tree.level_begin[level + 1]; ++box) enclose<P>(tree.boxes, high_column, 0, tree.boxes.from_row(box));
    for (Size first = tree.level_begin[level]; level < tree.top && first < tree.level_begin[level + 1];
         first += P::lanes) {
      enclose<P>(tree.boxes.from_row(first), high_column, P::lanes, tree.boxes.from_row(box++));
    }
  }
}

/// Sorts loaded trees of about `size` points, and writes their boxes. The first splits are made a round at a time,
/// until there are enough pieces for every thread to finish some on its own.
template <class T>
void sort_trees(Machine& machine, const Forest<T>& forest, Size size) {
  constexpr Size least_piece = 4096, pieces_per_helper = 8;
  const Size count = forest.clouds * forest.sides;
  int rounds = 0;
  while (count << rounds < pieces_per_helper * (machine.threads() - 1) && size >> rounds > least_piece) ++rounds;
  for (int depth = 0; depth <= rounds; ++depth) {
    const bool last = depth == rounds;
    machine.for_ranges_simd<T, Workload::search>(
        count << depth, (size >> depth) * (last ? 32 : 4), 0, [&]<class S>(S, Range items, T*) MRC_INLINE_LAMBDA {
          for (Size item = items.begin; item < items.end; ++item) {
            // The same piece of both sides goes to one thread, which is likely to search one with the other.
            const Size piece = item / forest.sides;
            const Tree<T>& tree = forest(piece >> depth, item % forest.sides);
            const Range rows = piece_of({0, tree.rows()}, S::lanes, depth, piece);
            sort_rows<Pack<S>>(tree.points, rows, last);
            for (Size row = rows.begin; last && row < rows.end; row += leaf_size) {
              enclose<Pack<S>>(tree.points.from_row(row), 0, leaf_size, tree.boxes.from_row(row / leaf_size));
            }
          }
        });
  }
  machine.for_ranges_simd<T, Workload::search>(count, size / 4, 0, [&]<class S>(S, Range items, T*) MRC_INLINE_LAMBDA {
    for (Size item = items.begin; item < items.end; ++item) enclose_boxes<Pack<S>>(forest.trees[item]);
  });
}

template <class T>
Size search_lanes(Isa isa) {
  Size lanes = 0;
  with_isa<T, Workload::search>(isa, [&]<class S>(S) MRC_INLINE_LAMBDA { lanes = S::lanes; });
  return lanes;
}

/// Indexes the clouds of one batch, or of two of equal size. The trees last until the next call.
template <class T>
Forest<T> build_index(Machine& machine, std::initializer_list<Points<T>> batches, Order order) {
  const Points<T>* const views = batches.begin();
  const Size clouds = views->clouds, sides = std::ssize(batches), lanes = search_lanes<T>(machine.isa());
  // An odd number of packs to a column keeps the columns out of each other's cache sets.
  const auto column_size = [](Size rows) { return (ceil_div(rows, widest_pack) | 1) * widest_pack; };
  const auto box_rows = [&](Size points) { return column_size(Tree<T>::box_count_for(points, lanes)); };
  Size size = 0, values = 0;
  for (const Points<T>& view : batches) {
    size = std::max(size, view.size);
    values += point_columns * column_size(view.size) + box_columns * box_rows(view.size);
  }
  require(size <= most_lane_index, "Cpu: cannot search ", size, " points; the most is ", most_lane_index);

  const Size header = round_up(clouds * sides * ceil_div(sizeof(Tree<T>), sizeof(T)), widest_pack);
  T* const memory = machine.index().reserve<T>(header + clouds * values);
  auto* const trees = reinterpret_cast<Tree<T>*>(memory);
  T* next = memory + header;
  for (Size i = 0; i < clouds * sides; ++i) {
    const Size most = views[i % sides].size;
    const Columns<T> points{next, column_size(most)}, boxes{points[point_columns], box_rows(most)};
    new (trees + i) Tree<T>{points, boxes};
    next = boxes[box_columns];
  }
  machine.for_ranges(clouds * sides, 4 * size, [&](Range items) {
    for (Size i = items.begin; i < items.end; ++i) load_points(views[i % sides], i / sides, lanes, trees[i]);
  });
  const Forest<T> forest{trees, clouds, sides};
  if (order == Order::spatial) sort_trees(machine, forest, size);
  return forest;
}

}  // namespace mrc::detail
