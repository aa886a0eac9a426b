#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "mrc/shapes/carton.hpp"
#include "mrc/shapes/furniture.hpp"
#include "mrc/shapes/plant.hpp"
#include "mrc/shapes/tree.hpp"

namespace mrc::test {
namespace {

/// Families 0 to 4 are the plant forms; then come any plant, furniture, trees and cartons.
constexpr int shape_families = 9;

std::vector<Point<double>> shape_of_family(int family, int seed, Size count) {
  Random random(seed);
  if (family < 5) return plant(random, count, static_cast<PlantForm>(family));
  if (family == 5) return plant(random, count);
  if (family == 6) return furniture(random, count);
  return family == 7 ? tree(random, count) : carton(random, count);
}

double shape_extent(const std::vector<Point<double>>& cloud, int axis) {
  const auto [low, high] = std::ranges::minmax(cloud, {}, [axis](const auto& point) { return point[axis]; });
  return high[axis] - low[axis];
}

}  // namespace

TEST_CASE("a shape has the count asked for and depends on the seed alone") {
  for (int family = 0; family < shape_families; ++family) {
    CAPTURE(family);
    for (const Size count : {0, 1, 33, 2048}) CHECK(std::ssize(shape_of_family(family, 1, count)) == count);
    CHECK(shape_of_family(family, 2, 50) == shape_of_family(family, 2, 50));
    CHECK(shape_of_family(family, 2, 50) != shape_of_family(family, 3, 50));
  }
}

TEST_CASE("shapes are finite and extend along every axis") {
  for (int family = 0; family < shape_families; ++family) {
    for (int seed = 0; seed < 40; ++seed) {
      CAPTURE(family, seed);
      const auto cloud = shape_of_family(family, seed, 200);
      REQUIRE(
          std::ranges::all_of(cloud, [](const auto& point) { return std::isfinite(point[0] + point[1] + point[2]); }));
      for (int axis = 0; axis < 3; ++axis) CHECK(shape_extent(cloud, axis) > 0.01);
    }
  }
}

TEST_CASE("rosettes are low and grasses stand up") {
  const auto mean_slenderness = [](PlantForm form) {
    double sum = 0;
    for (int seed = 0; seed < 20; ++seed) {
      const auto cloud = shape_of_family(static_cast<int>(form), seed, 200);
      sum += shape_extent(cloud, 2) / std::max(shape_extent(cloud, 0), shape_extent(cloud, 1));
    }
    return sum / 20;
  };
  CHECK(mean_slenderness(PlantForm::rosette) < 0.6);
  CHECK(mean_slenderness(PlantForm::grass) > 0.8);
}

TEST_CASE("a surface is sampled by area and in random order") {
  detail::procedural::Surface surface;
  surface.add_patch({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}, 2);
  surface.add_patch({{0, 0, 1}, {3, 0, 1}, {0, 1, 1}, {3, 1, 1}}, 2);
  Random random(4);
  const auto cloud = surface.sample(random, 4000);
  const auto on_small_patch = [](const auto& point) { return point[2] == 0; };
  const auto in_last_third = [](const auto& point) { return point[0] > 2; };
  CHECK(std::ranges::count_if(cloud, on_small_patch) == Approx(1000).margin(1));
  CHECK(std::ranges::count_if(cloud, in_last_third) == Approx(1000).margin(80));
  CHECK(std::count_if(cloud.begin(), cloud.begin() + 1000, on_small_patch) == Approx(250).margin(50));
}

TEST_CASE("a surface loses what is below the ground, and is still sampled by area") {
  detail::procedural::Surface surface;
  const auto underground = [](auto point) { return point.z < 0; };
  surface.add_patch({{0, 0, -2}, {1, 0, -2}, {0, 0, -1}, {1, 0, -1}, {0, 0, 3}, {1, 0, 3}}, 2, 0, underground);
  CHECK(surface.area() == Approx(3));
  Random random(6);
  const auto cloud = surface.sample(random, 900);
  CHECK(std::ranges::count_if(cloud, [](const auto& point) { return point[2] < 0; }) == 0);
  CHECK(std::ranges::count_if(cloud, [](const auto& point) { return point[2] < 1; }) == Approx(300).margin(50));
}

TEST_CASE("plants and furniture refuse a negative count") {
  Random random(5);
  CHECK_THROWS_AS(plant(random, -1), std::invalid_argument);
  CHECK_THROWS_AS(furniture(random, -1), std::invalid_argument);
}

}  // namespace mrc::test
