#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>

namespace mrc::emulator {

/// A stack of its own, which the sanitizers take for a thread of its own. Switching to it implies no ordering, so
/// ThreadSanitizer reports every pair of accesses that `release` and `acquire` have not ordered. It is never destroyed.
class Fiber {
 public:
  /// `body` never returns.
  explicit Fiber(void (*body)());

  /// From the host: runs the fiber until it suspends.
  void resume();

  /// From the fiber.
  void suspend();

  /// From the host, on the suspended fiber's behalf: what precedes a release on `meeting` precedes later acquires.
  void release(void* meeting) const;
  void acquire(void* meeting) const;

 private:
  static void enter(boost::context::detail::transfer_t from);
  void arrive(boost::context::detail::transfer_t from);

  void (*body_)();
  char* stack_;
  boost::context::detail::fcontext_t context_, host_context_ = nullptr;
  const void* host_stack_ = nullptr;
  std::size_t host_stack_bytes_ = 0;
  void* fake_stack_ = nullptr;  ///< AddressSanitizer's.
  void* identity_ = nullptr;    ///< ThreadSanitizer's.
};

/// Fiber::release and Fiber::acquire for the caller itself.
void release_on(void* meeting);
void acquire_on(void* meeting);

/// While it lives, ThreadSanitizer overlooks the host's accesses, and forgets the past of memory that it allocates.
class Unobserved {
 public:
  Unobserved();
  Unobserved(const Unobserved&) = delete;
  Unobserved& operator=(const Unobserved&) = delete;
  ~Unobserved();
};

}  // namespace mrc::emulator
