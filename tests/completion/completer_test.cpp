#include "mrc/completion/completer.hpp"

#include "support/device.hpp"
#include "support/small_model.hpp"

namespace mrc::test {

TEST_CASE("a completion is in the scan's frame and keeps its points") {
  Device device;
  Prior prior = untrained_prior(device);
  const CompletionSettings settings{.paper = {.stages = {{2, 1e-2, 1e-3}}, .candidates = 2}};
  Completer completer(device, prior, settings);
  Random random(1);
  std::vector<Point<double>> scan = carton(random, 90), far = scan;
  for (Point<double>& point : far) point = {8 * point[0], 8 * point[1] + 5e6, 8 * point[2]};
  scan.push_back({0, NAN, 0});

  const Completion here = completer(points(scan)), there = completer(points(far));
  REQUIRE(here.measured == 90);
  REQUIRE(here.points.size() > 90);
  REQUIRE(std::equal(far.begin(), far.end(), there.points.begin()));
  for (std::size_t i = 0; i < here.generated.size(); ++i) {
    REQUIRE(there.generated[i][1] - 5e6 == Approx(8 * here.generated[i][1]).margin(1e-3));
  }
  REQUIRE(there.fit.uhd == Approx(8 * here.fit.uhd).epsilon(1e-3));

  REQUIRE_THROWS_WITH(completer(points(scan[0].data(), 31)), Catch::Contains("too few points"));
  REQUIRE_THROWS_WITH(completer(points(std::vector<float>(300))), Catch::Contains("one place"));
  std::get<PaperRecipe>(prior.recipe).training.placement = Placement::aligned();
  REQUIRE_THROWS_WITH(Completer(device, prior, settings)(points(far)), Catch::Contains("does not fit the frame"));
}

}  // namespace mrc::test
