#include "mrc/completion/completer.hpp"
#include "support/device.hpp"
#include "support/small_model.hpp"

namespace mrc::test {

TEST_CASE("the compact model completes a scan through views and inversion steps") {
  Device device;
  const Prior prior = untrained_compact_prior(device);
  const std::vector<Point<float>> scan = carton_scan(40);
  Completer guess(device, prior, {.min_confidence = 0, .views = 2});
  Completer tuned(device, prior, {.min_confidence = 0, .views = 2, .steps = 3});
  const Completion result = tuned(points(scan));
  REQUIRE(result.status == Status::completed);
  REQUIRE(result.measured == 40);
  REQUIRE(result.points.size() == 40 + result.confidences.size());
  REQUIRE(result.generated.size() == 72);
  REQUIRE(result.generated != guess(points(scan)).generated);
}

}  // namespace mrc::test
