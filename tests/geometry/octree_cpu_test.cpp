#include "mrc/geometry/octree.hpp"

#include <set>

#include "support/sparse_cells.hpp"

namespace mrc::test {

TEST_CASE("an octree has at each level the cells that hold a point, each under its parent") {
  constexpr Size height = 3;
  const std::vector<Point<float>> cloud = wavy_sheet(500, 14);
  const std::vector<OctreeLevel> levels = build_octree(cells_around(cloud, height), height, cloud);
  REQUIRE(std::ssize(levels) == height + 1);
  for (Size depth = 1; depth <= height; ++depth) {
    const OctreeLevel& level = levels[depth];
    std::set<CellIndex> expected;
    for (std::size_t i = 0; i < cloud.size(); ++i) {
      CellIndex cell;
      for (int axis = 0; axis < 3; ++axis)
        cell[axis] = static_cast<int>(std::floor(cloud[i][axis] / static_cast<float>(8 >> depth)));
      expected.insert(cell);
      REQUIRE(level.cells[level.rows[i]] == cell);
      const Size octant = 4 * (cell[0] & 1) + 2 * (cell[1] & 1) + (cell[2] & 1);
      REQUIRE(levels[depth - 1].children[levels[depth - 1].rows[i] * octants + octant] == level.rows[i]);
    }
    REQUIRE(level.cells.size() == expected.size());
  }
}

TEST_CASE("an octree leaves out the points beyond its roots, and roots have a margin") {
  const std::vector<Point<float>> inside{{-0.5F, 0.5F, 0.5F}}, both{inside[0], {100, 0, 0}};
  const std::vector<CellIndex> roots = cells_around(inside, 2);
  REQUIRE(std::ssize(roots) == neighbourhood);
  const OctreeLevel finest = build_octree(roots, 2, both).back();
  REQUIRE(finest.cells == std::vector<CellIndex>{{-1, 0, 0}});
  REQUIRE(finest.rows == std::vector<Index>{0, no_index});
}

}  // namespace mrc::test
