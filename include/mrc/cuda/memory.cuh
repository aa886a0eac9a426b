#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <vector>

#include "mrc/core/buffer.hpp"
#include "mrc/cuda/stream.cuh"

namespace mrc::detail::gpu {

/// Device memory, and copies to and from it in the order of a stream.
class DeviceMemory {
 public:
  explicit DeviceMemory(const Stream& stream) : stream_(stream) {}

  const Stream& stream() const { return stream_; }

  Memory allocate(Size bytes) const {
    void* data = nullptr;
    if (bytes != 0) {
      stream_.refuse_during_capture("allocate memory");
      const cudaError_t allocation = cudaMalloc(&data, bytes);
      if (allocation == cudaErrorMemoryAllocation) throw_exhausted(bytes);
      MRC_CUDA_CHECK(allocation);
    }
    return {data, [](void* freed) { Destroyer<cudaFree>{}(freed); }};
  }

  /// Waits for the copy: the caller may reuse host memory at once, even if it is pinned.
  template <class T>
  void copy(const T* from, Size count, T* to, cudaMemcpyKind direction) const {
    stream_.refuse_during_capture("upload or download");
    if (count > 0) MRC_CUDA_CHECK(cudaMemcpyAsync(to, from, count * sizeof(T), direction, stream_.get()));
    stream_.synchronize();
  }

  template <class T>
  void fill_bytes(T* data, Size count, int byte) const {
    if (count > 0) MRC_CUDA_CHECK(cudaMemsetAsync(data, byte, count * sizeof(T), stream_.get()));
  }

 private:
  [[noreturn]] static void throw_exhausted(Size bytes) {
    forget_failure();
    constexpr Size mebibyte = Size{1} << 20;
    std::size_t available = 0, total = 0;
    MRC_CUDA_CHECK(cudaMemGetInfo(&available, &total));
    throw CudaError(join("CUDA: ", explain(cudaErrorMemoryAllocation), ": ", ceil_div(bytes, mebibyte),
                         " MiB more are needed, and ", available / mebibyte, " of ", total / mebibyte,
                         " MiB are free"));
  }

  const Stream& stream_;
};

/// A stack of buffers that only ever grow, so work that is repeated allocates the first time alone.
struct ScratchStack {
  std::vector<Buffer<std::byte>> buffers;
  std::size_t in_use = 0;
};

/// Temporary arrays for one operation. Later work on the stream may reuse them as soon as this goes out of scope.
class Scratch {
 public:
  Scratch(const DeviceMemory& memory, ScratchStack& stack) : memory_(memory), stack_(stack), first_(stack.in_use) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { stack_.in_use = first_; }

  template <class T>
  T* take(Size count) {
    if (stack_.in_use == stack_.buffers.size()) stack_.buffers.emplace_back();
    Buffer<std::byte>& buffer = stack_.buffers[stack_.in_use++];
    const Size bytes = count * Size{sizeof(T)};
    if (buffer.size() < bytes) {
      memory_.stream().refuse_during_capture("grow scratch memory");
      buffer = {};  // Freed first, so that both are never held.
      buffer = Buffer<std::byte>(memory_, bytes);
    }
    return reinterpret_cast<T*>(buffer.data());
  }

  template <class T>
  T* take_filled(Size count, int byte) {
    T* const data = take<T>(count);
    memory_.fill_bytes(data, count, byte);
    return data;
  }

 private:
  const DeviceMemory& memory_;
  ScratchStack& stack_;
  std::size_t first_;
};

}  // namespace mrc::detail::gpu
