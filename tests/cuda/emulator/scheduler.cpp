// Runs a grid, one block after another, with a fiber for each thread. A warp runs as far ahead as it can, to the next
// block barrier, and a lane to the next warp collective: the schedule most likely to expose a missing barrier.

#include <algorithm>
#include <array>
#include <cstdlib>

#include <numeric>
#include <random>

#include "fiber.hpp"
#include "state.hpp"

namespace mrc::emulator {

Place place;

namespace {

constexpr unsigned warp_lanes = 32;

/// Why a thread has suspended.
struct Stop {
  enum class Reason { finished, collective, barrier } reason = Reason::finished;
  Collective kind = Collective::sync;
  int line = 0;

  bool operator==(const Stop&) const = default;
};

[[noreturn]] void serve_launches();

struct Thread {
  Fiber fiber{serve_launches};
  Stop stop;
  unsigned source_lane = 0;
  std::uint64_t given = 0, received = 0;
  char warp_meeting = 0;  ///< The first lane's serves the warp.
};

/// The threads of one block at a time. Blocks alternate between two crews that nothing orders during a launch, so
/// ThreadSanitizer also sees races between blocks, provided that they fall to different crews.
struct Crew {
  std::vector<Thread> threads;
  char meeting = 0;

  Crew() { threads.reserve(1024); }  // A fiber must not move.

  void release(unsigned first, unsigned count, void* where) const {
    for (unsigned i = first; i < first + count; ++i) threads[i].fiber.release(where);
  }
  void acquire(unsigned first, unsigned count, void* where) const {
    for (unsigned i = first; i < first + count; ++i) threads[i].fiber.acquire(where);
  }
  void order_memory(unsigned first, unsigned count, void* where) const {
    release(first, count, where);
    acquire(first, count, where);
  }
};

// NOLINTNEXTLINE(bugprone-random-generator-seed, bugprone-throwing-static-initialization): a failure must repeat.
std::minstd_rand shuffler;
const Work* kernel = nullptr;
Thread* running = nullptr;

std::uint64_t suspend(Stop stop, std::uint64_t value) {
  Thread& thread = *running;
  thread.stop = stop;
  thread.given = value;
  thread.fiber.suspend();
  return thread.received;
}

void serve_launches() {
  while (true) {
    (*kernel)();
    suspend({}, 0);
  }
}

std::vector<unsigned> arrange(unsigned count, Order order) {
  std::vector<unsigned> numbers(count);
  std::ranges::iota(numbers, 0);
  if (order == Order::reversed) std::ranges::reverse(numbers);
  if (order == Order::shuffled) std::ranges::shuffle(numbers, shuffler);
  return numbers;
}

/// The stop that all of these threads have reached.
Stop common_stop(const Thread* threads, unsigned count, const char* group) {
  for (unsigned i = 1; i < count; ++i) {
    if (threads[i].stop == threads[0].stop) continue;
    const auto where = [](Stop stop) {
      return stop.line == 0 ? "the kernel's end" : "line " + std::to_string(stop.line);
    };
    fault(std::string("the threads of a ") + group + " diverged: some wait at " + where(threads[0].stop) +
          ", others at " + where(threads[i].stop));
  }
  return threads[0].stop;
}

void exchange(Collective kind, Thread* lanes) {
  std::uint64_t all = kind == Collective::minimum ? lanes[0].given : 0;
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    all = kind == Collective::minimum ? std::min(all, lanes[lane].given) : all | lanes[lane].given << lane;
  }
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    lanes[lane].received = kind == Collective::shuffle ? lanes[lanes[lane].source_lane].given : all;
  }
}

void run_warp(Crew& crew, unsigned first, const std::vector<unsigned>& lane_order) {
  Thread* const lanes = &crew.threads[first];
  while (true) {
    for (const unsigned lane : lane_order) {
      place.thread.x = first + lane;
      running = lanes + lane;
      running->fiber.resume();
    }
    const Stop stop = common_stop(lanes, warp_lanes, "warp");
    if (stop.reason != Stop::Reason::collective) return;
    exchange(stop.kind, lanes);
    if (stop.kind == Collective::sync) crew.order_memory(first, warp_lanes, &lanes->warp_meeting);
  }
}

void run_block(Crew& crew, const std::vector<unsigned>& warp_order, const std::vector<unsigned>& lane_order) {
  const unsigned count = place.block_threads.x;
  Thread* const threads = crew.threads.data();
  while (true) {
    for (const unsigned warp : warp_order) run_warp(crew, warp * warp_lanes, lane_order);
    if (common_stop(threads, count, "block").reason == Stop::Reason::finished) return;
    const bool any = std::any_of(threads, threads + count, [](const Thread& thread) { return thread.given != 0; });
    for (unsigned i = 0; i < count; ++i) threads[i].received = any;
    crew.order_memory(0, count, &crew.meeting);
  }
}

void renew_shared_memory(std::size_t bytes) {
  const Unobserved unobserved;
  std::free(place.shared_memory);
  place.shared_memory = bytes > 0 ? std::malloc(bytes) : nullptr;
  poison(place.shared_memory, bytes);
}

}  // namespace

std::uint64_t warp_collective(Collective kind, unsigned mask, std::uint64_t value, unsigned source_lane, int line) {
  if (mask != ~0U) fault("only collectives of the whole warp are emulated");
  running->source_lane = source_lane;
  return suspend({Stop::Reason::collective, kind, line}, value);
}

bool block_barrier(bool vote, int line) { return suspend({Stop::Reason::barrier, Collective::sync, line}, vote) != 0; }

void run_grid(const cudaLaunchConfig_t& config, Order order, const Work& thread) {
  const unsigned threads = config.blockDim.x, used_crews = std::min(config.gridDim.x, 2U);
  if (threads % warp_lanes != 0) fault("only blocks of whole warps are emulated");
  if (order == Order::varied) order = std::array{Order::forward, Order::reversed, Order::shuffled}[shuffler() % 3];
  kernel = &thread;
  place.block_threads.x = threads;

  static Crew crews[2];
  static char start, end;
  release_on(&start);
  for (unsigned i = 0; i < used_crews; ++i) {
    if (crews[i].threads.size() < threads) crews[i].threads.resize(threads);
    crews[i].acquire(0, threads, &start);
  }
  const std::vector<unsigned> warp_order = arrange(threads / warp_lanes, order),
                              lane_order = arrange(warp_lanes, order);
  unsigned turn = 0;
  for (const unsigned block : arrange(config.gridDim.x, order)) {
    place.block.x = block;
    renew_shared_memory(config.dynamicSmemBytes);
    run_block(crews[turn++ % 2], warp_order, lane_order);
  }
  for (unsigned i = 0; i < used_crews; ++i) crews[i].release(0, threads, &end);
  acquire_on(&end);
}

}  // namespace mrc::emulator
