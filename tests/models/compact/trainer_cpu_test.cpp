#include "support/device.hpp"
#include "support/small_model.hpp"

namespace mrc::test {

// At the default sizes, since a small model's kernels are not cut between threads.
TEST_CASE("the compact model trains to the same bits at any thread count") {
  const auto train = [](int threads) {
    Cpu cpu(threads);
    const Dataset data = cartons(cpu, 2048);
    CompactTrainer trainer(cpu, data, CompactRecipe{});
    for (int step = 0; step < 2; ++step) trainer.step(0);
    return *trainer.prior().weights;
  };
  const NamedTensors alone = train(1);
  for (const int threads : {2, 5}) REQUIRE((train(threads) == alone));
}

}  // namespace mrc::test
