#include "mrc/pipeline/score.hpp"

#include <catch2/catch.hpp>

#include "mrc/cpu/cpu.hpp"

namespace mrc::test {
namespace {

double value_of(const Scores& scores, std::string_view name) {
  return std::ranges::find(scores, name, &Score::name)->value();
}

}  // namespace

TEST_CASE("the quality columns match a case worked by hand") {
  Cpu cpu(1);
  // A cube's corners, of which the scan has five. The output finds one more, and invents a point above the top.
  const std::vector<Point<double>> truth{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0},
                                         {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};
  const std::vector<Point<double>> scan(truth.begin(), truth.begin() + 5);
  std::vector<Point<double>> output = scan;
  output.insert(output.end(), {{1, 0, 1}, {0, 0, 1.5}});

  const Quality coarse = score_quality(cpu, output, truth, scan);
  REQUIRE(value_of(coarse.scan, "cd") == Approx(1e4 * 3 / 8 / 3));
  REQUIRE(value_of(coarse.scan, "volume") == Approx(200.0 / 3));
  REQUIRE(value_of(coarse.output, "f1") == Approx(80));
  REQUIRE(value_of(coarse.output, "height") == Approx(50));
  REQUIRE(value_of(coarse.output, "filled") == Approx(100.0 / 3));
  REQUIRE(value_of(coarse.output, "invented") == Approx(50));
  REQUIRE(value_of(coarse.output, "worse") == 0);

  output.push_back(output.back());  // Density does not count.
  Scores dense = score_quality(cpu, output, truth, scan, true).output;
  REQUIRE(value_of(dense, "f") == Approx(80));
  REQUIRE(value_of(dense, "false") == Approx(12.5));
  pool(dense, score_quality(cpu, truth, truth, scan, true).output);
  REQUIRE(value_of(dense, "right") == Approx(80));
  REQUIRE(value_of(dense, "height") == Approx(25));
  REQUIRE(value_of(dense, "worst_height") == Approx(50));
}

}  // namespace mrc::test
