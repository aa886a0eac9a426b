#pragma once

#include <algorithm>
#include <exception>
#include <vector>

#include "mrc/cpu/machine.hpp"

namespace mrc::detail {

/// A cost that earns each item a task of its own.
inline constexpr Size own_task = Size{1} << 20;

/// As `Machine::for_ranges_simd`, for items of equal cost. It cuts one share for each thread and the caller takes the
/// first, so that from kernel to kernel a cloud's rows tend to stay in one core's cache.
template <class T, class Body>
void for_shares(Machine& machine, Size count, Size cost, Size scratch_size, const Body& body) {
  constexpr Size least_share_cycles = 2'500;
  const Size shares = std::min(count, std::clamp<Size>(count * cost / least_share_cycles, 1, machine.threads()));
  machine.for_ranges_simd<T>(shares, own_task, scratch_size, [&](auto isa, Range range, T* scratch) MRC_INLINE_LAMBDA {
    body(isa, Range{count * range.begin / shares, count * range.end / shares}, scratch);
  });
}

/// Calls job(i) on any thread. Unlike a kernel, a job may throw.
template <class Job>
void for_each_job(Machine& machine, const Job& job, Size count) {
  std::vector<std::exception_ptr> failures(count);
  machine.for_ranges(count, own_task, [&](Range range) {
    try {
      for (Size i = range.begin; i < range.end; ++i) job(i);
    } catch (...) {
      failures[range.begin] = std::current_exception();
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace mrc::detail
