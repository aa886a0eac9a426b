// Also built alone with ThreadSanitizer.

#include <catch2/catch.hpp>
#include <future>

#include "mrc/completion/completer.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/prior/prior_file.hpp"
#include "mrc/shapes/carton.hpp"

namespace mrc::test {

TEST_CASE("threads that share a prior get what one thread gets") {
  const std::string model = GENERATE("compact", "paper");
  const Prior prior = load_prior(MRC_FORMAT1_DIR "/" + model + ".safetensors");
  Random random(1);
  const std::vector<Point<double>> scan = carton(random, 300);
  const auto complete = [&](int threads) {
    Cpu cpu(threads);
    Completer completer(
        cpu, prior,
        {.views = 2, .steps = 1, .refuse_foreign = false, .paper = {.stages = schedule(1), .candidates = 8}});
    return completer(points(scan));
  };

  std::vector<std::future<Completion>> results;
  for (const int threads : {1, 2, 2, 3}) results.push_back(std::async(std::launch::async, complete, threads));
  const Completion expected = complete(1);
  REQUIRE(!expected.generated.empty());
  for (std::future<Completion>& future : results) {
    const Completion result = future.get();
    REQUIRE(result.generated == expected.generated);
    REQUIRE(result.points == expected.points);
  }
}

}  // namespace mrc::test
