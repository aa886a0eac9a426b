#include "fiber.hpp"

#include <sanitizer/common_interface_defs.h>
#include <sanitizer/tsan_interface.h>
#include <sys/mman.h>

#include "state.hpp"

// NOLINTBEGIN(readability-identifier-naming): ThreadSanitizer exports these but does not declare them.
extern "C" void AnnotateIgnoreWritesBegin(const char* file, int line);
extern "C" void AnnotateIgnoreWritesEnd(const char* file, int line);
// NOLINTEND(readability-identifier-naming)

// Null unless the program links that sanitizer, so one build of the emulator serves every program.
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber
#pragma weak __tsan_create_fiber
#pragma weak __tsan_get_current_fiber
#pragma weak __tsan_switch_to_fiber
#pragma weak __tsan_acquire
#pragma weak __tsan_release
#pragma weak AnnotateIgnoreWritesBegin
#pragma weak AnnotateIgnoreWritesEnd

namespace mrc::emulator {
namespace {

namespace context = boost::context::detail;

constexpr std::size_t stack_bytes = 256 << 10, guard_bytes = 64 << 10;

const bool address_sanitizer = &__sanitizer_start_switch_fiber != nullptr;
const bool thread_sanitizer = &__tsan_create_fiber != nullptr;

/// Does `action` as the thread that ThreadSanitizer knows by `identity`.
template <class Action>
void act_as(void* identity, const Action& action) {
  if (!thread_sanitizer) return action();
  void* const host = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(identity, __tsan_switch_to_fiber_no_sync);
  action();
  __tsan_switch_to_fiber(host, __tsan_switch_to_fiber_no_sync);
}

char* map_stack() {
  void* const region =
      mmap(nullptr, guard_bytes + stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (region == MAP_FAILED || mprotect(region, guard_bytes, PROT_NONE) != 0) fault("cannot map a fiber's stack");
  return static_cast<char*>(region) + guard_bytes;
}

}  // namespace

Fiber::Fiber(void (*body)()) : body_(body), stack_(map_stack()) {
  // Stacks that all began at the same offset would compete for the same few cache sets.
  static std::size_t created = 0;
  const std::size_t usable = stack_bytes - created++ % 64 * 576;
  context_ = context::make_fcontext(stack_ + usable, usable, enter);
  if (thread_sanitizer) identity_ = __tsan_create_fiber(0);
}

void Fiber::resume() {
  void* fake_stack = nullptr;
  if (address_sanitizer) __sanitizer_start_switch_fiber(&fake_stack, stack_, stack_bytes);
  act_as(identity_, [this] { context_ = context::jump_fcontext(context_, this).fctx; });
  if (address_sanitizer) __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
}

void Fiber::suspend() {
  if (address_sanitizer) __sanitizer_start_switch_fiber(&fake_stack_, host_stack_, host_stack_bytes_);
  arrive(context::jump_fcontext(host_context_, nullptr));
}

void Fiber::enter(context::transfer_t from) {
  auto* const fiber = static_cast<Fiber*>(from.data);
  fiber->arrive(from);
  fiber->body_();
}

void Fiber::arrive(context::transfer_t from) {
  host_context_ = from.fctx;
  if (address_sanitizer) __sanitizer_finish_switch_fiber(fake_stack_, &host_stack_, &host_stack_bytes_);
}

void Fiber::release(void* meeting) const {
  act_as(identity_, [=] { release_on(meeting); });
}
void Fiber::acquire(void* meeting) const {
  act_as(identity_, [=] { acquire_on(meeting); });
}

void release_on(void* meeting) {
  if (thread_sanitizer) __tsan_release(meeting);
}
void acquire_on(void* meeting) {
  if (thread_sanitizer) __tsan_acquire(meeting);
}

Unobserved::Unobserved() {
  if (thread_sanitizer) AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
}
Unobserved::~Unobserved() {
  if (thread_sanitizer) AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
}

}  // namespace mrc::emulator
