#include <catch2/catch.hpp>

#include "mrc/cpu/cpu.hpp"
#include "mrc/models/paper/generator.hpp"

namespace mrc::test {

TEST_CASE("the default generator is the paper's") {
  Cpu cpu(1);
  Generator generator(cpu, {});
  Size count = 0;
  for (const auto& entry : generator.parameters().entries()) count += entry.matrix.size();
  REQUIRE(count == 40'690'080);
  REQUIRE(PaperSettings{}.points() == 2048);
}

TEST_CASE("settings that make no model are refused by name") {
  REQUIRE_THROWS_WITH((PaperSettings{.widths = {8, 8}}.check()), Catch::Contains("2 widths and 7 degrees"));
  REQUIRE_THROWS_WITH((PaperSettings{.widths = {8}, .degrees = {4}}.check()), Catch::Contains("points, got 4"));
  REQUIRE_THROWS_WITH((PaperSettings{.support = 0}.check()), Catch::Contains("support"));
  REQUIRE_THROWS_WITH((PaperSettings{.resolutions = 4}.check()), Catch::Contains("resolutions"));
  REQUIRE_THROWS_WITH((PaperTraining{.rate = NAN}.check()), Catch::Contains("rate"));
}

}  // namespace mrc::test
