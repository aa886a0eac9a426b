#pragma once

#include <memory>
#include <new>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "mrc/core/buffer.hpp"

namespace mrc::detail {

template <std::size_t Alignment>
Memory allocate_aligned(Size bytes) {
  return {::operator new(static_cast<std::size_t>(bytes), std::align_val_t{Alignment}),
          [](void* memory) { ::operator delete(memory, std::align_val_t{Alignment}); }};
}

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

/// For memory that is not yet touched. With small pages, filling hundreds of megabytes is mostly page faults, and
/// streaming them overruns the TLB.
inline void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

/// As std::vector::reserve, for a vector that may be very large.
template <class T>
void reserve_large(std::vector<T>& values, Size count) {
  if (static_cast<std::size_t>(count) <= values.capacity()) return;
  std::vector<T> larger;
  larger.reserve(count);
  prefer_huge_pages(larger.data(), count * sizeof(T));
  larger = values;
  values.swap(larger);
}

struct HostAllocator {
  MRC_NOINLINE static Memory allocate(Size bytes) {
    constexpr std::size_t cache_line = 64;
    if (bytes < Size{huge_page}) return allocate_aligned<cache_line>(bytes);
    Memory memory = allocate_aligned<huge_page>(bytes);
    prefer_huge_pages(memory.get(), bytes);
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
