#include <atomic>
#include <catch2/catch.hpp>
#include <cstdlib>
#include <new>

#include "mrc/cpu/cpu.hpp"
#include "mrc/models/paper/inverter.hpp"
#include "support/small_model.hpp"

namespace {
std::atomic<long> allocations = 0;

void* counted(std::size_t size, std::size_t alignment) {
  ++allocations;
  void* memory = std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) { return counted(size, alignof(std::max_align_t)); }
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  return counted(size, static_cast<std::size_t>(alignment));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t) noexcept { operator delete(memory); }

namespace mrc::test {

TEST_CASE("an inversion step allocates nothing after the first") {
  Cpu cpu(2);
  const PaperSettings model{.widths = {16, 32, 32}, .degrees = {4, 8, 64}, .support = 2};
  Inverter inverter(cpu, untrained_prior(cpu, model), {.candidates = 2});
  inverter.start(carton_scan(1024));
  inverter.begin({0, 1e-2, 1e-3});
  inverter.step();
  const Size masked_at_first = inverter.result().masked_points;
  const long before = allocations;
  for (int i = 0; i < 30; ++i) inverter.step();
  const long after = allocations;
  REQUIRE(before > 0);
  REQUIRE(after == before);
  REQUIRE(inverter.result().masked_points != masked_at_first);
}

TEST_CASE("more candidates give a better start") {
  Cpu cpu(1);
  const Prior prior = untrained_prior(cpu);
  const auto start = [&](Size candidates) {
    return Inverter(cpu, prior, {.stages = {}, .candidates = candidates})(carton_scan(50)).loss;
  };
  REQUIRE(start(100) < start(1));
}

}  // namespace mrc::test
