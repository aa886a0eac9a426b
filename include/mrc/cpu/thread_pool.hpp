#pragma once

#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "mrc/core/config.hpp"

namespace mrc::detail {

/// Runs numbered tasks on the caller's thread and its helpers, without allocating. The caller waits for tasks, not for
/// threads, so a helper that the system has not scheduled delays nothing.
class ThreadPool {
 public:
  explicit ThreadPool(int threads) {
    try {
      for (int thread = 1; thread < threads; ++thread) helpers_.emplace_back([this, thread] { help(thread); });
    } catch (...) {
      stop();
      throw;
    }
  }
  ~ThreadPool() { stop(); }
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  int threads() const { return static_cast<int>(helpers_.size()) + 1; }

  /// Calls body(task, thread) for each task in [0, tasks). The body must not throw.
  template <class Body>
  void run(Size tasks, const Body& body) {
    if (tasks <= 1 || helpers_.empty()) {
      for (Size task = 0; task < tasks; ++task) body(task, 0);
      return;
    }
    body_ = &body;
    call_ = [](const void* erased, Size task, int thread) { (*static_cast<const Body*>(erased))(task, thread); };
    tasks_ = static_cast<int>(tasks);
    unfinished_ = tasks_;
    unclaimed_ = tasks_;
    unclaimed_.notify_all();
    work(0);
    while (spin_while([this] { return unfinished_ != 0; })) std::this_thread::yield();
  }

 private:
  static constexpr int stopping = -1;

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
    for (int left = unclaimed_; left > 0;) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      call_(body_, tasks_ - left, thread);  // A claimed task keeps the job's fields from changing.
      --unfinished_;
      left = unclaimed_;
    }
  }

  void help(int thread) {
    while (unclaimed_ != stopping) {
      work(thread);
      if (spin_while([this] { return unclaimed_ == 0; })) unclaimed_.wait(0);
    }
  }

  void stop() {
    unclaimed_ = stopping;
    unclaimed_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
  }

  const void* body_ = nullptr;
  void (*call_)(const void*, Size, int) = nullptr;
  int tasks_ = 0;
  std::atomic<int> unclaimed_ = 0;
  std::atomic<int> unfinished_ = 0;
  std::vector<std::thread> helpers_;
};

}  // namespace mrc::detail
