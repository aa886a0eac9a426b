#include "mrc/scene/plants.hpp"

#include <catch2/catch.hpp>

#include "mrc/cpu/cpu.hpp"

namespace mrc::test {
namespace {

/// Two poles, 1 high and 5 apart, of class 1. The first stands on soil of class 2 at a height of 0.3.
Cloud poles_and_soil() {
  Cloud cloud;
  std::vector<std::uint8_t> classes;
  for (int i = 0; i < 100; ++i) {
    cloud.points.append_range(std::vector<Point<double>>{
        {0, 0, 0.5 + i / 100.0}, {5, 0, 0.5 + i / 100.0}, {i % 10 * 0.02, std::floor(i / 10.0) * 0.02, 0.3}});
    classes.append_range(std::array<std::uint8_t, 3>{1, 1, 2});
  }
  cloud.set_field("class", std::move(classes));
  return cloud;
}

Stems two_stems(const std::vector<std::int32_t>& ids) { return Stems({{{0, 0, 0}, {5, 0, 0}}, {{"id", ids}}}); }

}  // namespace

TEST_CASE("ignored points are a floor for the plant that stands on them, along any up axis") {
  Cpu cpu(1);
  for (const Axis up : {Axis::x, Axis::y, Axis::z}) {
    const Frame turned{{}, 1, up};
    Cloud cloud = poles_and_soil();
    cloud.points = turned.leave(Frame{}.enter(cloud.points));
    const Stems stems({turned.leave(std::vector<Point<float>>{{0, 0, 0}, {5, 0, 0}})});
    const Plants plants = split_plants(cpu, cloud, {.stems = stems, .ignore = {{"class", {"2"}}}}, up);
    REQUIRE(plants.each.size() == 2);
    REQUIRE(plants.each[0].rows.size() == 100);
    REQUIRE(plants.each[0].floor == Approx(0.3));
    REQUIRE(plants.each[1].floor == no_floor);
  }
}

TEST_CASE("the field of plants has 0 for no plant, whatever the stems are called") {
  Cpu cpu(1);
  const auto split = [&](const std::vector<std::int32_t>& ids) {
    return split_plants(cpu, poles_and_soil(), {.stems = two_stems(ids), .ignore = {{"class", {"2"}}}});
  };
  const auto first_labels = [](const Plants& plants) {
    const Field field = plants.labels.value_or(Field{"none", std::vector<double>(3, -1)});
    return std::array{field[0], field[1], field[2]};
  };
  REQUIRE(first_labels(split({7, 3})) == std::array<double, 3>{7, 3, 0});
  const Plants from_zero = split({0, 1});
  REQUIRE(first_labels(from_zero) == std::array<double, 3>{1, 2, 0});
  REQUIRE(from_zero.each[0].name == "0");
}

}  // namespace mrc::test
