#pragma once

#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "mrc/core/buffer.hpp"

namespace mrc::detail {

template <std::size_t Alignment>
Memory allocate_aligned(Size bytes) {
  return {::operator new (static_cast<std::size_t>(bytes), std::align_val_t{Alignment}),
          [](void* memory) { ::operator delete (memory, std::align_val_t{Alignment}); }};
}

struct HostAllocator {
  static Memory allocate(Size bytes) {
    constexpr std::size_t cache_line = 64, huge_page = std::size_t{2} << 20;
    if (bytes < Size{huge_page}) return allocate_aligned<cache_line>(bytes);
    Memory memory = allocate_aligned<huge_page>(bytes);
#ifdef __linux__
    // Inversion streams hundreds of megabytes a step, which overruns the TLB with small pages.
    madvise(memory.get(), static_cast<std::size_t>(bytes), MADV_HUGEPAGE);
#endif
    return memory;
  }
};

/// Working memory that only ever grows. Growing discards the contents.
class Scratch {
 public:
  template <class T>
  T* reserve(Size count) {
    const Size bytes = count * Size{sizeof(T)};
    if (bytes > bytes_) {
      memory_ = HostAllocator::allocate(bytes);
      bytes_ = bytes;
    }
    return static_cast<T*>(memory_.get());
  }

 private:
  Memory memory_{nullptr, nullptr};
  Size bytes_ = 0;
};

}  // namespace mrc::detail
