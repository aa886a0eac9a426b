#include "support/device.hpp"
#include "support/small_model.hpp"

namespace mrc::test {

TEST_CASE("the compact trainer, with every loss on, resumes to the same weights") {
  Device device;
  const Dataset data = cartons(device, 80);
  CompactRecipe recipe = small_compact();
  recipe.model.discriminators = 1;
  recipe.training.normal_weight = recipe.training.curvature_weight = 0.1;
  CompactTrainer unbroken(device, data, recipe);
  unbroken.step(0);
  const Checkpoint halfway = unbroken.checkpoint();
  CompactTrainer resumed(device, data, halfway);
  unbroken.step(0.5);
  resumed.step(0.5);
  const Prior end = resumed.prior();
  REQUIRE((*end.weights == *unbroken.prior().weights));
  for (const char* name :
       {"encoder.point.hidden.weights", "decoder.branch", "decoder.block.1.keys", "discriminator.0.pooled.weights"}) {
    REQUIRE((end.weights->at(name) != halfway.prior.weights->at(name)));
  }
}

}  // namespace mrc::test
