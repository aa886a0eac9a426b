#include "mrc/geometry/traits.hpp"

#include <catch2/catch.hpp>

#include "mrc/cpu/cpu.hpp"
#include "mrc/shapes/carton.hpp"
#include "mrc/shapes/plant.hpp"

namespace mrc::test {
namespace {

using Shape = std::vector<Point<double>>;

/// Two flat leaves of 1 x 0.2. The upper slopes by 60 degrees along its length, and is wholly above the lower.
Shape two_leaves(Random& random, Size count, double noise = 0) {
  Shape cloud(count);
  for (Size i = 0; i < count; ++i) {
    const double along = random.uniform(), across = random.uniform(0, 0.2);
    cloud[i] = i % 2 == 0 ? Point<double>{along, across, 0} : Point<double>{along / 2, across, 0.3 + along * 0.866};
    for (double& value : cloud[i]) value += noise * random.normal();
  }
  return cloud;
}

void require_near(const Traits& found, const Traits& expected, double share) {
  for (const auto& [name, member] : trait_names) {
    INFO(name);
    CHECK(found.*member == Approx(expected.*member).epsilon(share));
  }
}

}  // namespace

TEST_CASE("a carton's traits are its own at any heading, density, place and up axis") {
  Cpu cpu;
  for (const Size count : {3000, 200000}) {
    Random random(count);
    Shape cloud = carton(random, count);
    const Box box = bounds(cloud);
    const double a = 2 * box.max[0], b = 2 * box.max[1], c = 2 * box.max[2];
    rotate(cloud, Axis::z, 0.6);
    const Traits found = measure_traits(cpu, cloud);
    require_near(found, {c, std::max(a, b), std::min(a, b), a * b, a * b, 2 * (a * b + b * c + c * a), a * b * c},
                 count < 10000 ? 0.08 : 0.03);
    CHECK(found.height == c);
    CHECK(found.length == Approx(std::max(a, b)).epsilon(0.01));
    CHECK(found.hull_volume == Approx(a * b * c).epsilon(0.01));
    for (Point<double>& point : cloud) point = {point[1] + 4e5, point[2] + 5e6, point[0]};
    require_near(measure_traits(cpu, cloud, Axis::y), found, 1e-3);
  }
}

TEST_CASE("leaf area stands up to noise, repeated points and uneven density") {
  Cpu cpu;
  Random random(1);
  const auto check = [&](const Shape& cloud, double share) {
    const Traits found = measure_traits(cpu, cloud);
    CHECK(found.surface_area == Approx(0.4).epsilon(share));
    CHECK(found.projected_area == Approx(0.2).epsilon(share));
  };
  check(two_leaves(random, 300), 0.15);
  check(two_leaves(random, 3000), 0.06);
  check(two_leaves(random, 100000, 0.003), 0.12);  // Noise widens the edges.

  const Shape once = two_leaves(random, 2000);
  Shape repeated, uneven = once;
  for (int i = 0; i < 20; ++i) repeated.insert(repeated.end(), once.begin(), once.end());
  require_near(measure_traits(cpu, repeated), measure_traits(cpu, once), 0.02);
  for (const Point<double>& point : two_leaves(random, 100000)) {
    if (point[1] < 0.1) uneven.push_back(point);
  }
  check(uneven, 0.08);
}

TEST_CASE("a generated plant measures a little less than its mesh's area") {
  Cpu cpu;
  using enum PlantForm;
  Random random(3);
  for (const PlantForm form : {grass, rosette, seedling, compound, compound}) {
    const auto surface = detail::procedural::plant_surface(random, form);
    const double share = measure_traits(cpu, surface.sample(random, 10000)).surface_area / surface.area();
    CHECK(share > 0.8);
    CHECK(share < 1);
  }
}

TEST_CASE("what a degenerate cloud lacks is 0") {
  Cpu cpu;
  require_near(measure_traits(cpu, Shape{}), {}, 0);
  require_near(measure_traits(cpu, Shape(50, {1, 2, 3})), {}, 0);
  require_near(measure_traits(cpu, Shape{{0, 0, 0}, {3, 4, 1}, {NAN, 0, 0}}), {.height = 1, .length = 5}, 1e-6);
  Shape pole, floor, wall;
  for (int i = 0; i < 21 * 41; ++i) {
    const int row = i / 21, column = i % 21;
    pole.push_back({7, 7, i / 860.0});
    floor.push_back({row / 20.0, column / 20.0, 9});
    wall.push_back({row * 0.03, row * 0.04, column / 20.0});
  }
  require_near(measure_traits(cpu, pole), {.height = 1}, 1e-6);
  require_near(measure_traits(cpu, floor), {0, 2, 1, 2, 2, 2, 0}, 0.05);
  require_near(measure_traits(cpu, wall), {.height = 1, .length = 2, .surface_area = 2}, 0.05);
}

TEST_CASE("specks and far clumps are strays, but cut-off and sparse leaves are not") {
  Cpu cpu;
  Random random(2);
  for (const Size count : {2000, 100000}) {
    Shape cloud = two_leaves(random, count);
    for (Size i = 0; i < count / 200; ++i) cloud.push_back({random.uniform(1, 1.03), random.uniform(0, 0.03), 0.5});
    for (int i = 0; i < 60; ++i) cloud.push_back({0.5, 0.1, 1.2 + i * 0.002});  // An awn.
    REQUIRE(find_strays(cpu, cloud).empty());
    const Traits clean = measure_traits(cpu, cloud);

    std::vector<Index> planted;
    const auto plant_stray = [&](const Point<double>& point) {
      planted.push_back(static_cast<Index>(cloud.size()));
      cloud.push_back(point);
    };
    for (Size i = 0; i < count / 200; ++i) {
      plant_stray({random.uniform(-1, 2), random.uniform(0.5, 2), random.uniform(-1, 2)});
      plant_stray({random.uniform(5, 5.01), random.uniform(0, 0.01), 0});
    }
    plant_stray({1e300, 0, 0});
    REQUIRE(find_strays(cpu, cloud) == planted);
    require_near(measure_traits(cpu, cloud), clean, 0);
  }
}

TEST_CASE("a lone point is a stray beyond the plant, but a glimpse of a leaf amid it") {
  Cpu cpu;
  Random random(4);
  Shape cloud = two_leaves(random, 2000);
  cloud.push_back({0.55, 0.1, 0.25});
  cloud.push_back({0.5, 0.1, 1.6});
  REQUIRE(find_strays(cpu, cloud) == std::vector<Index>{2001});
}

TEST_CASE("in a sparse scan of one face, a lone point behind it is kept and a far one is not") {
  Cpu cpu;
  Random random(5);
  Shape cloud(300);
  for (Point<double>& point : cloud) point = {random.uniform(), 0, random.uniform()};
  cloud.push_back({1, 0.9, 1});
  cloud.push_back({1, 5, 1});
  REQUIRE(find_strays(cpu, cloud) == std::vector<Index>{301});
}

}  // namespace mrc::test
