#include "support/device.hpp"
#include "support/small_model.hpp"

namespace mrc::test {

TEST_CASE("a resumed trainer reaches the same weights as an unbroken one") {
  Device device;
  const Dataset data = cartons(device, small_model().points());
  PaperTrainer unbroken(device, data, small_model(), small_training());
  unbroken.step();
  const Checkpoint halfway = unbroken.checkpoint();
  unbroken.step();

  PaperTrainer resumed(device, data, halfway);
  resumed.step();
  REQUIRE(resumed.steps() == 2);
  REQUIRE((*resumed.prior().weights == *unbroken.prior().weights));
  REQUIRE((*resumed.prior().weights != *halfway.prior.weights));

  const Dataset other = cartons(device, small_model().points(), 2);
  REQUIRE_THROWS_WITH(PaperTrainer(device, other, halfway), Catch::Contains("other clouds"));
}

}  // namespace mrc::test
