#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <thread>
#include <vector>

#include "mrc/core/config.hpp"
#include "mrc/core/usable_cores.hpp"

namespace mrc {

/// The threads that a request stands for: 0 means one per core that the process may use.
inline int thread_count(int requested) { return requested > 0 ? requested : detail::usable_cores(); }

namespace detail {

/// Runs numbered tasks on the caller's thread and its helpers, without allocating. The caller waits for tasks, not for
/// threads, so a helper that the system has not scheduled delays nothing. Each thread starts on the same share of the
/// numbers every time, so it finds what its last kernel wrote in its own cache, and then takes from the others' ends.
class ThreadPool {
 public:
  explicit ThreadPool(int threads) : shares_(std::max(threads, 1)) {
    try {
      for (int thread = 1; thread < threads; ++thread)
        shares_[thread].helper = std::thread([this, thread] { help(thread); });
    } catch (...) {
      stop();
      throw;
    }
  }
  ~ThreadPool() { stop(); }
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  int threads() const { return static_cast<int>(shares_.size()); }

  /// Calls body(task, thread) for each task in [0, tasks). The body must not throw.
  template <class Body>
  void run(Size tasks, const Body& body) {
    if (tasks <= 1 || threads() == 1) {
      for (Size task = 0; task < tasks; ++task) body(task, 0);
      return;
    }
    body_ = &body;
    call_ = [](const void* erased, Size task, int thread) { (*static_cast<const Body*>(erased))(task, thread); };
    unfinished_ = static_cast<int>(tasks);
    const auto first_of = [&](int thread) { return static_cast<int>(ceil_div(tasks * thread, threads())); };
    for (int thread = 0; thread < threads(); ++thread) {
      shares_[thread].unclaimed.store({first_of(thread), first_of(thread + 1)}, std::memory_order_release);
    }
    wake_helpers();
    work(0);
    while (spin_while([this] { return unfinished_ != 0; })) std::this_thread::yield();
  }

  /// Calls job(i) for each i in [0, count). A job may throw; the first in order to do so is reported.
  template <class Job>
  void run_jobs(Size count, const Job& job) {
    std::vector<std::exception_ptr> failures(count);
    run(count, [&](Size i, int /*thread*/) {
      try {
        job(i);
      } catch (...) {
        failures[i] = std::current_exception();
      }
    });
    for (const std::exception_ptr& failure : failures) {
      if (failure) std::rethrow_exception(failure);
    }
  }

 private:
  struct alignas(8) Tasks {
    int begin, end;
  };
  struct alignas(64) Share {
    std::atomic<Tasks> unclaimed;
    std::thread helper;  ///< The caller's share has none.
  };

  /// Kernels follow each other within microseconds, sooner than a sleeping thread wakes. Returns whether it gave up.
  template <class Condition>
  static bool spin_while(const Condition& condition) {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (condition()) {
      if (std::chrono::steady_clock::now() > limit) return true;
    }
    return false;
  }

  void work(int thread) {
    int done = 0;
    for (int i = 0; i < threads(); ++i) {
      std::atomic<Tasks>& share = shares_[(thread + i) % threads()].unclaimed;
      for (Tasks left = share; left.begin < left.end;) {
        const Tasks rest = i == 0 ? Tasks{left.begin + 1, left.end} : Tasks{left.begin, left.end - 1};
        if (!share.compare_exchange_weak(left, rest)) continue;
        call_(body_, i == 0 ? left.begin : rest.end, thread);  // A claimed task keeps the job's fields from changing.
        ++done;
        left = rest;
      }
    }
    if (done > 0) unfinished_ -= done;
  }

  void help(int thread) {
    for (unsigned seen = calls_; !stopping_; seen = calls_) {
      work(thread);
      if (spin_while([&] { return calls_ == seen; })) calls_.wait(seen);
    }
  }

  void wake_helpers() {
    ++calls_;
    calls_.notify_all();
  }

  void stop() {
    stopping_ = true;
    wake_helpers();
    for (Share& share : shares_) {
      if (share.helper.joinable()) share.helper.join();
    }
  }

  std::vector<Share> shares_;
  const void* body_ = nullptr;
  void (*call_)(const void*, Size, int) = nullptr;
  std::atomic<int> unfinished_ = 0;
  std::atomic<unsigned> calls_ = 0;
  std::atomic<bool> stopping_ = false;
};

}  // namespace detail
}  // namespace mrc
