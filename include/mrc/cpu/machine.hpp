#pragma once

#include <algorithm>

#include "mrc/cpu/memory.hpp"
#include "mrc/cpu/pack.hpp"
#include "mrc/cpu/thread_pool.hpp"

namespace mrc::detail {

/// The items [begin, end) of one task.
struct Range {
  Size begin = 0;
  Size end = 0;

  Size size() const { return end - begin; }
};

/// What the CPU kernels run on. One task computes each result, in an order that does not depend on how the work was
/// cut, which is why the thread count never changes a bit.
class Machine {
 public:
  Machine(int threads, Isa isa) : pool_(threads), isa_(isa) {}

  Isa isa() const { return isa_; }
  int threads() const { return pool_.threads(); }

  /// Memory that a kernel shares between its tasks.
  Scratch& shared() { return shared_; }
  /// Where the running kernel keeps its spatial index.
  Scratch& index() { return index_; }

  /// Calls body(range) over [0, count). `cost` is roughly the cycles that one item takes.
  template <class Body>
  void for_ranges(Size count, Size cost, const Body& body) {
    cut(count, cost, [&](Range range, int) { body(range); });
  }

  /// Likewise for an always-inlined body(instruction set, range, scratch), with `scratch_size` values of T to itself.
  template <class T, Workload workload = Workload::network, class Body>
  void for_ranges_simd(Size count, Size cost, Size scratch_size, const Body& body) {
    const Size stride = round_up(scratch_size, widest_pack);
    T* scratch = private_.reserve<T>(stride * threads());
    cut(count, cost,
        [&](Range range, int thread) { with_isa<T, workload>(isa_, body, range, scratch + thread * stride); });
  }

 private:
  /// Hides the body's type, so that all kernels share one copy of the code below and of the pool's.
  template <class Body>
  void cut(Size count, Size cost, const Body& body) {
    cut(count, cost, &body,
        [](const void* erased, Range range, int thread) { (*static_cast<const Body*>(erased))(range, thread); });
  }

  MRC_NOINLINE void cut(Size count, Size cost, const void* body, void (*call)(const void*, Range, int)) {
    constexpr Size least_task_cycles = 20'000, tasks_per_thread = 16;
    if (count <= 0) return;
    const Size wanted = std::clamp<Size>(count * cost / least_task_cycles, 1, tasks_per_thread * threads());
    const Size tasks = std::min(wanted, count);
    pool_.run(tasks, [&](Size task, int thread) {
      call(body, Range{count * task / tasks, count * (task + 1) / tasks}, thread);
    });
  }

  ThreadPool pool_;
  Isa isa_;
  Scratch shared_;
  Scratch index_;
  Scratch private_;
};

}  // namespace mrc::detail
