#pragma once

// Sparse cells on the host. Points are in units of the finest cell, and a cell's number within its parent, its octant,
// is 4 x + 2 y + z.

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "mrc/core/points.hpp"

namespace mrc {

inline constexpr Size octants = 8;
/// A cell and those that touch it, in the order 9 x + 3 y + z, so that opposite ones add up to 26.
inline constexpr Size neighbourhood = 27;

using CellIndex = std::array<int, 3>;

/// The cell that holds a point, `height` levels above the finest.
inline CellIndex cell_of(const Point<float>& point, Size height = 0) {
  const auto along = [&](int axis) { return static_cast<int>(std::floor(point[axis])) >> height; };
  return {along(0), along(1), along(2)};
}

inline CellIndex neighbour_of(const CellIndex& cell, int step) {
  return {cell[0] + step / 9 - 1, cell[1] + step / 3 % 3 - 1, cell[2] + step % 3 - 1};
}

/// The row of a cell among sorted ones, or `no_index`.
inline Index find_cell(const std::vector<CellIndex>& cells, const CellIndex& wanted) {
  const auto found = std::ranges::lower_bound(cells, wanted);
  return found != cells.end() && *found == wanted ? static_cast<Index>(found - cells.begin()) : no_index;
}

/// The cells at that height which hold a point or touch one that does, sorted.
inline std::vector<CellIndex> cells_around(std::span<const Point<float>> cloud, Size height) {
  std::vector<CellIndex> held, around;
  const auto insert = [](std::vector<CellIndex>& cells, const CellIndex& cell) {
    const auto place = std::ranges::lower_bound(cells, cell);
    if (place == cells.end() || *place != cell) cells.insert(place, cell);
  };
  for (const Point<float>& point : cloud) insert(held, cell_of(point, height));
  for (const CellIndex& cell : held) {
    for (int step = 0; step < neighbourhood; ++step) insert(around, neighbour_of(cell, step));
  }
  return around;
}

/// cells x 27, for sorted cells.
inline std::vector<Index> neighbour_table(const std::vector<CellIndex>& cells) {
  std::vector<Index> table(cells.size() * neighbourhood);
  for (Size i = 0; i < std::ssize(table); ++i)
    table[i] = find_cell(cells, neighbour_of(cells[i / neighbourhood], static_cast<int>(i % neighbourhood)));
  return table;
}

struct OctreeLevel {
  std::vector<CellIndex> cells;
  std::vector<Index> rows;           ///< Of each point's cell; `no_index` for a point outside the roots.
  std::vector<Index> children = {};  ///< cells x 8: rows of the next finer level. The finest has none.
};

/// The sorted `roots`, and then each level of their descendants that hold a point, down to the finest. Children follow
/// the order of their parents, so cells that are near in space are near in memory, and nothing is sorted.
inline std::vector<OctreeLevel> build_octree(const std::vector<CellIndex>& roots, Size height,
                                             std::span<const Point<float>> cloud) {
  std::vector<CellIndex> finest(cloud.size());
  std::vector<OctreeLevel> levels(height + 1, {{}, std::vector<Index>(cloud.size(), no_index)});
  levels[0].cells = roots;
  for (std::size_t i = 0; i < cloud.size(); ++i) {
    finest[i] = cell_of(cloud[i]);
    levels[0].rows[i] = find_cell(roots, cell_of(cloud[i], height));
  }
  for (Size depth = 0; depth < height; ++depth) {
    OctreeLevel &above = levels[depth], &below = levels[depth + 1];
    const Size bit = height - 1 - depth;
    above.children.assign(above.cells.size() * octants, no_index);
    for (std::size_t i = 0; i < cloud.size(); ++i) {
      if (above.rows[i] == no_index) continue;
      const auto [x, y, z] = finest[i];
      below.rows[i] = 8 * above.rows[i] + 4 * (x >> bit & 1) + 2 * (y >> bit & 1) + (z >> bit & 1);
      above.children[below.rows[i]] = 0;
    }
    for (Index slot = 0; slot < std::ssize(above.children); ++slot) {
      if (above.children[slot] == no_index) continue;
      const auto [x, y, z] = above.cells[slot / octants];
      above.children[slot] = static_cast<Index>(below.cells.size());
      below.cells.push_back({2 * x + (slot >> 2 & 1), 2 * y + (slot >> 1 & 1), 2 * z + (slot & 1)});
    }
    for (Index& row : below.rows) row = row == no_index ? no_index : above.children[row];
  }
  return levels;
}

}  // namespace mrc
