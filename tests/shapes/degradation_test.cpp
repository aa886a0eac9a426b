#include "mrc/shapes/degradation.hpp"

#include <catch2/catch.hpp>

#include "mrc/shapes/carton.hpp"

namespace mrc::test {

TEST_CASE("a scanner sees the faces of a box that are turned to it") {
  Random random(30);
  const std::vector<Point<double>> box = carton(random, 20000);
  const Box extent = bounds(box);
  Size front = 0, seen_in_front = 0, seen_behind = 0;
  for (const Point<double>& point : box) front += point[0] == extent.max[0] ? 1 : 0;
  for (const Index i : visible_points(box, {0, 0}, 0.03)) {
    seen_in_front += box[i][0] == extent.max[0] ? 1 : 0;
    seen_behind += box[i][0] == extent.min[0] ? 1 : 0;
  }
  REQUIRE(seen_in_front == front);
  REQUIRE(seen_behind == 0);
}

TEST_CASE("each kind of degradation does its part, and only when asked") {
  Random random(31);
  const std::vector<Point<double>> box = carton(random, 4000);
  const auto scan = [&](const Degradation& degradation) { return degrade(box, 0.02, degradation, random); };
  const VirtualScan<double> whole = scan({1, 0, 0, 0}), noisy = scan({1, 0, 0, 0.01});
  REQUIRE(std::ranges::is_permutation(box, whole.points));
  REQUIRE(bounds(noisy.points).diagonal() > bounds(box).diagonal());
  REQUIRE(scan({0, 0, 0, 0}).points.size() < 3000);
  REQUIRE(static_cast<double>(scan({1, 1, 0, 0}).points.size()) == Approx(2800).margin(801));
  REQUIRE(scan({1, 0, 1, 0}).points.size() <= 600);
}

}  // namespace mrc::test
