// Kernels that are wrong in one way each. `planted_faults NAME` plants that fault, and CTest expects it to be caught;
// with no name, every kernel runs intact and nothing may be reported.

#include <algorithm>
#include <cstdio>
#include <string_view>

#include "emulator/control.hpp"
#include "mrc/cuda/for_each.cuh"
#include "mrc/cuda/shared_memory.cuh"

namespace {

using namespace mrc;
using namespace mrc::detail::gpu;

constexpr int threads = 64, blocks = 2, count = threads * blocks;

enum class Fault {
  none,
  read_after_write,
  write_after_read,
  warp_race,
  block_race,
  global_overrun,
  shared_overrun,
  shared_index,
  unwritten_shared,
  unwritten_global,
  divergent_barrier,
  divergent_warp,
  host_pointer,
};
constexpr std::string_view fault_names[] = {
    "none",           "read_after_write", "write_after_read", "warp_race",        "block_race",        "global_overrun",
    "shared_overrun", "shared_index",     "unwritten_shared", "unwritten_global", "divergent_barrier", "divergent_warp",
    "host_pointer"};

struct Mailboxes {
  float slots[threads];
  float spare;
};

/// A block owns 64 values. Each thread swaps its own across the block and then across its warp, and the warp adds them.
__global__ void swap_and_add_kernel(Fault fault, const float* in, float* out) {
  auto& shared = shared_memory<Mailboxes>();
  const int thread = thread_in_block();
  if (fault != Fault::unwritten_shared || thread != 5) shared.slots[thread] = in[thread_in_grid()];
  if (fault == Fault::divergent_barrier && thread >= warp_lanes) return;
  if (fault != Fault::read_after_write) __syncthreads();
  float value = shared.slots[threads - 1 - thread + (fault == Fault::shared_index ? 1 : 0)];
  if (fault != Fault::write_after_read) __syncthreads();
  shared.slots[thread] = value;
  if (fault != Fault::warp_race) __syncwarp();
  value = shared.slots[thread ^ 1];
  if (fault != Fault::divergent_warp || lane_in_warp() < 20) value = warp_sum(value);
  out[fault == Fault::block_race ? thread : thread_in_grid() + (fault == Fault::global_overrun ? 1 : 0)] = value;
}

bool computes_right_answer(Fault fault, emulator::Order order) {
  const emulator::ScopedSettings settings({.order = order});
  Machine machine({});
  const Buffer<float> in(machine.memory(), count), out(machine.memory(), count);
  std::vector<float> values(count, 1);
  machine.memory().upload(values.data(), count - (fault == Fault::unwritten_global ? 1 : 0), in.data());
  const Grid grid{blocks, threads, sizeof(Mailboxes) / (fault == Fault::shared_overrun ? 2 : 1)};
  machine.launch(swap_and_add_kernel, grid, fault, fault == Fault::host_pointer ? values.data() : in.data(),
                 out.data());
  machine.memory().download(out.data(), count, values.data());
  return values == std::vector<float>(count, warp_lanes);
}

}  // namespace

int main(int argc, char** argv) try {
  const auto* const name = std::ranges::find(fault_names, argc > 1 ? argv[1] : "none");
  detail::require(name != std::end(fault_names), "there is no such fault");
  for (const auto order : {emulator::Order::forward, emulator::Order::reversed, emulator::Order::shuffled}) {
    if (!computes_right_answer(static_cast<Fault>(name - std::begin(fault_names)), order)) throw Error("wrong answer");
  }
  return 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
