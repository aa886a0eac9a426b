#include "mrc/shapes/plant.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <set>
#include <vector>

namespace mrc::test {
namespace {

namespace grown = detail::procedural;

constexpr grown::BladeRelief flat_relief{.crumple = 0};

/// A blade of length 1 along z, with its faces towards y.
LabelledShape upright_blade(double thickness, const grown::Blade& blade, Random& random) {
  grown::Body body(thickness);
  add_blade(body, random, {}, {.steps = 40}, blade);
  return std::move(body).surface().labelled_sample(random, 5000);
}

}  // namespace

TEST_CASE("a labelled plant has the plant's points, a stem at its foot, and leaves numbered from 2") {
  using enum PlantForm;
  for (const PlantForm form : {grass, rosette, seedling, compound, cereal}) {
    for (int seed = 0; seed < 6; ++seed) {
      CAPTURE(form, seed);
      Random random(seed), same(seed);
      const auto [cloud, organs] = labelled_plant(random, 20000, form);
      REQUIRE(cloud == plant(same, 20000, form));
      REQUIRE(organs.size() == cloud.size());
      const std::set<int> present(organs.begin(), organs.end());
      CHECK(*present.begin() == 1);
      CHECK(present.size() >= 3);
      CHECK(static_cast<double>(present.size()) >= 0.9 * *present.rbegin());  // A bud may be too small for a point.
      const auto foot = std::ranges::min_element(cloud, {}, [](const auto& p) { return std::hypot(p[0], p[1], p[2]); });
      if (form == seedling || form == compound) CHECK(organs[foot - cloud.begin()] == 1);
    }
  }
}

TEST_CASE("leaves are numbered from the lowest, whatever the order they were made in") {
  Random random(1);
  grown::Body body(0);
  for (const double height : {4, 0, 2}) add_blade(body, random, grown::upright(0, 0, height), {}, {});
  const auto [cloud, organs] = std::move(body).surface().labelled_sample(random, 600);
  for (std::size_t i = 0; i < cloud.size(); ++i) REQUIRE(organs[i] == 2 + std::lround((cloud[i][2] - 0.5) / 2));
}

TEST_CASE("a thick blade has two faces that meet at the margin, and a thin one is a sheet") {
  Random random(2);
  const grown::Blade blade{.outline = {.width = 0.5, .widest_at = 0.5, .ragged = 0}, .relief = flat_relief};
  for (const auto& point : upright_blade(0, blade, random).points) REQUIRE(point[1] == 0);

  int above = 0, below = 0;
  for (const auto& [x, y, z] : upright_blade(0.02, blade, random).points) {
    ++(y > 0 ? above : below);
    if (std::abs(x) < 0.1 && std::abs(z - 0.5) < 0.2) REQUIRE(std::abs(y) == Approx(0.01).margin(0.007));
    if (std::abs(x) > 0.245) REQUIRE(std::abs(y) < 0.002);
  }
  CHECK(above == Approx(below).epsilon(0.02));
}

TEST_CASE("nothing lies inside a stem, and a leaf that crosses one reaches up to it") {
  Random random(3);
  grown::Body body(0);
  const grown::Shoot stem({}, {.steps = 8});
  add_stem(body, random, stem, {.base = 0.1, .tip = 0.1, .sides = 24}, {.grooves = 0, .lumps = 0});
  const grown::Pose level = grown::upright(0, 0.5, 0.4).pitched(grown::quarter_turn);
  add_blade(body, random, level, {.steps = 24}, {.relief = flat_relief});
  const auto [cloud, organs] = std::move(body).surface().labelled_sample(random, 20000);
  double nearest_leaf = 1;
  for (std::size_t i = 0; i < cloud.size(); ++i) {
    if (organs[i] == 2) nearest_leaf = std::min(nearest_leaf, std::hypot(cloud[i][0], cloud[i][1]));
  }
  CHECK(nearest_leaf > 0.08);
  CHECK(nearest_leaf < 0.1);
}

}  // namespace mrc::test
