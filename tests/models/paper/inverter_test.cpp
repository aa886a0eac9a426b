#include "mrc/models/paper/inverter.hpp"

#include "support/device.hpp"
#include "support/small_model.hpp"

namespace mrc::test {

TEST_CASE("inversion lowers the loss, and a scan's result does not depend on those before it") {
  Device device;
  const Prior prior = untrained_prior(device);
  const std::vector<Point<float>> scan = carton_scan(50);
  const double at_start = Inverter(device, prior, {.stages = {}, .candidates = 2})(scan).loss;

  Inverter inverter(device, prior, {.stages = {{3, 1e-2, 1e-3}, {2, 1e-3, 1e-3}}, .candidates = 2});
  const Inversion first = inverter(scan);
  REQUIRE(first.steps == 5);
  REQUIRE(first.loss < at_start);
  const Inversion cancelled = inverter(carton_scan(100, 3), [](Size, Size) { return false; });
  REQUIRE(cancelled.steps == 3);
  REQUIRE(inverter(scan).cloud == first.cloud);
}

}  // namespace mrc::test
