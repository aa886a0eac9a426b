#include "mrc/shapes/dense_scan.hpp"

#include <catch2/catch.hpp>
#include <set>

#include "mrc/shapes/carton.hpp"

namespace mrc::test {

TEST_CASE("a dense scan is part of its truth, but for mixed pixels and the noise of sparse ones") {
  const DenseDegradation plain{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
  const auto scan_with = [&](double DenseDegradation::* flaw) {
    DenseDegradation shares = plain;
    if (flaw != nullptr) shares.*flaw = 1;
    Random random(3);
    std::vector<Point<float>> box = Frame{}.enter(carton(random, 20000));
    const double spacing = 0.007 * bounds(box).diagonal();
    const DenseScan scan = scan_densely(std::move(box), spacing, random, shares);
    const std::set truth(scan.truth.begin(), scan.truth.end());
    const auto foreign = std::ranges::count_if(scan.points, [&](const auto& point) { return !truth.contains(point); });
    return std::array<Size, 3>{std::ssize(scan.truth), std::ssize(scan.points), foreign};
  };
  const auto [truth, seen, foreign] = scan_with(nullptr);
  REQUIRE(truth == 20000);
  REQUIRE((seen > truth / 10 && seen < truth * 2 / 3));
  REQUIRE(foreign == 0);
  REQUIRE(scan_with(&DenseDegradation::whole) == std::array<Size, 3>{truth, truth, 0});
  REQUIRE(scan_with(&DenseDegradation::occluded)[1] < seen);
  REQUIRE(scan_with(&DenseDegradation::several_views)[1] > seen);
  REQUIRE(scan_with(&DenseDegradation::unseen_inside)[0] < truth);
  REQUIRE(scan_with(&DenseDegradation::clipped)[0] < truth);
  REQUIRE(scan_with(&DenseDegradation::doubled)[2] == 0);
  REQUIRE(scan_with(&DenseDegradation::mixed_pixels)[2] > 0);
  REQUIRE(scan_with(&DenseDegradation::sparse)[2] > 0);
}

}  // namespace mrc::test
