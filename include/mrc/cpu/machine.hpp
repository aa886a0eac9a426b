#pragma once

#include <algorithm>

#include "mrc/core/host_memory.hpp"
#include "mrc/core/thread_pool.hpp"
#include "mrc/cpu/pack.hpp"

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
    run<float>(count, tasks_for(count, cost), 0, &body,
               [](const void* erased, Range range, float*) { (*static_cast<const Body*>(erased))(range); });
  }

  /// Likewise for an inlined body(instruction set, range, scratch), with `scratch_size` values of T to itself.
  template <class T, Workload workload = Workload::network, class Body>
  void for_ranges_simd(Size count, Size cost, Size scratch_size, const Body& body) {
    run(count, tasks_for(count, cost), scratch_size, &body, compiled<T, workload, Body, Range, T*>(isa_));
  }

  /// The same for items of equal cost. It cuts one share for each thread and the caller takes the first, so that from
  /// kernel to kernel a cloud's rows tend to stay in one core's cache.
  template <class T, class Body>
  void for_shares(Size count, Size cost, Size scratch_size, const Body& body) {
    constexpr Size least_share_cycles = 2'500;
    run(count, std::clamp<Size>(count * cost / least_share_cycles, 1, threads()), scratch_size, &body,
        compiled<T, Workload::network, Body, Range, T*>(isa_));
  }

  /// Calls job(i) on any thread. Unlike a kernel, a job may throw.
  template <class Job>
  void for_each_job(Size count, const Job& job) {
    pool_.run_jobs(count, job);
  }

 private:
  Size tasks_for(Size count, Size cost) const {
    constexpr Size least_task_cycles = 20'000, tasks_per_thread = 16;
    return std::clamp<Size>(count * cost / least_task_cycles, 1, tasks_per_thread * threads());
  }

  /// The body's type is hidden, so that all kernels share one copy of this code and of the pool's.
  template <class T>
  MRC_NOINLINE void run(Size count, Size most_tasks, Size scratch_size, const void* body,
                        void (*call)(const void*, Range, T*)) {
    const Size tasks = std::min(most_tasks, count), stride = round_up(scratch_size, widest_pack);
    T* const scratch = private_.reserve<T>(stride * threads());
    pool_.run(tasks, [&](Size task, int thread) {
      call(body, Range{count * task / tasks, count * (task + 1) / tasks}, scratch + thread * stride);
    });
  }

  ThreadPool pool_;
  Isa isa_;
  Scratch shared_;
  Scratch index_;
  Scratch private_;
};

}  // namespace mrc::detail
