#include <catch2/catch.hpp>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "mrc/completion/completer.hpp"
#include "mrc/cpu/cpu.hpp"
#include "support/small_model.hpp"

namespace mrc::test {

TEST_CASE("a cancelled or interrupted completion adds nothing and leaves the completer as it was") {
  Cpu cpu(1);
  const Prior prior = GENERATE(true, false) ? untrained_compact_prior(cpu) : untrained_prior(cpu);
  Completer completer(cpu, prior, {.min_confidence = 0, .paper = {.stages = schedule(2), .candidates = 2}});
  const std::vector<Point<float>> scan = carton_scan(40);
  const Completion whole = completer(points(scan));

  int calls = 0;
  const Completion cancelled = completer(points(scan), [&](Size, Size) { return ++calls < 0; });
  REQUIRE(cancelled.status == Status::cancelled);
  REQUIRE(calls == 1);
  REQUIRE(cancelled.points.size() == scan.size());
  REQUIRE_THROWS_WITH(completer(points(scan), [](Size, Size) -> bool { throw Error("stop"); }), "stop");

  const Completion again = completer(points(scan), [](Size, Size) { return true; });
  REQUIRE(again.status == Status::completed);
  REQUIRE(again.generated == whole.generated);
  REQUIRE(again.points == whole.points);
}

TEST_CASE("the compact model reports its views as it goes, and stops between them") {
  Cpu cpu(1);
  Completer completer(cpu, untrained_compact_prior(cpu), {.views = 10});
  const auto heard_until = [&](Size last) {
    std::vector<Size> heard;
    completer(points(carton_scan(40)),
              [&](Size done, Size total) { return total == 10 && heard.emplace_back(done) < last; });
    return heard;
  };
  REQUIRE(heard_until(99) == std::vector<Size>{4, 8, 10});
  REQUIRE(heard_until(8) == std::vector<Size>{4, 8});
}

#ifdef __GLIBC__
TEST_CASE("10,000 completions do not grow the heap") {
  Cpu cpu(1);
  const Prior prior = GENERATE(true, false) ? untrained_compact_prior(cpu) : untrained_prior(cpu);
  Completer completer(cpu, prior,
                      {.min_confidence = 0, .views = 1, .paper = {.stages = {{1, 1e-2, 1e-3}}, .candidates = 1}});
  const auto heap_after = [&](int completions) {
    for (int i = 0; i < completions; ++i) completer(points(carton_scan(40 + i % 20, i)));
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  const std::size_t warm = heap_after(1000);
  // The allocator counts its caches as in use. The least leak in each completion, 32 bytes, would add ten times this.
  constexpr std::size_t slack = 32'000;
  REQUIRE(heap_after(10'000) <= warm + slack);
}
#endif

}  // namespace mrc::test
