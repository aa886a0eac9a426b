#include "mrc/geometry/stems.hpp"

#include <catch2/catch.hpp>

#include "mrc/cpu/cpu.hpp"

namespace mrc::test {

TEST_CASE("a leaf that reaches over a neighbour stays with its own stem") {
  Cpu cpu(1);
  std::vector<Point<double>> plot;
  plot.reserve(230);
  for (int i = 0; i < 100; ++i) plot.push_back({4e5, 5e6, 0.01 * i});
  for (int i = 0; i < 70; ++i) plot.push_back({4e5 + 0.01 * i, 5e6, 1});
  for (int i = 0; i < 60; ++i) plot.push_back({4e5 + 1, 5e6, 0.01 * i});
  std::vector<Index> expected(170, 1);
  expected.resize(plot.size(), 0);
  REQUIRE(split_by_stems(cpu, plot, {{{4e5 + 1, 5e6, 0}}, {{4e5, 5e6, 0}}}) == expected);
  REQUIRE_THROWS_AS(split_by_stems(cpu, plot, {}), std::invalid_argument);
}

TEST_CASE("a stem's lean is followed, about any up axis") {
  Cpu cpu(1);
  const std::vector<StemLine> stems{{{0, 0, 0}, {1, 1, 0}}, {{1.5, 0, 0}, {1, 1, 0}}};
  REQUIRE(split_by_stems(cpu, {{2, 2, 0}}, stems, Axis::y) == std::vector<Index>{0});
  REQUIRE(split_by_stems(cpu, {{2, 0, 2}}, stems, Axis::y) == std::vector<Index>{1});
}

}  // namespace mrc::test
