#pragma once

#include <cmath>
#include <vector>

#include "mrc/autodiff/cell_levels.hpp"
#include "support/values.hpp"

namespace mrc::test {

/// A surface around the origin, which reaches `radius` cells each way.
inline std::vector<Point<float>> wavy_sheet(Size count, double radius) {
  Random random(count);
  std::vector<Point<float>> cloud(count);
  for (auto& [x, y, z] : cloud) {
    x = static_cast<float>(random.uniform(-radius, radius));
    y = static_cast<float>(random.uniform(-radius, radius));
    z = 2 * std::sin(x / 2) + y / 3;
  }
  return cloud;
}

/// A cloud's cells and their parents, on the host and on a tape.
struct TwoLevels {
  std::vector<OctreeLevel> host;

  explicit TwoLevels(const std::vector<Point<float>>& cloud) : host(build_octree(cells_around(cloud, 1), 1, cloud)) {}

  const std::vector<CellIndex>& parents() const { return host[0].cells; }
  const std::vector<CellIndex>& cells() const { return host[1].cells; }

  template <class B>
  CellLevel on(Tape<B>& tape) const {
    const CellLevel above{std::ssize(parents()), upload_indices(tape, neighbour_table(parents()))};
    return subdivide(tape, above, upload_indices(tape, host[0].children), std::ssize(cells()));
  }
};

}  // namespace mrc::test
