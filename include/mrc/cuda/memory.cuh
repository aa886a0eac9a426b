#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "mrc/core/buffer.hpp"
#include "mrc/cuda/staging.cuh"

namespace mrc::detail::gpu {

/// A pool of device memory, and copies to and from it. All of it happens in the order of a stream.
class DeviceMemory {
 public:
  explicit DeviceMemory(std::shared_ptr<const Stream> stream) : stream_(std::move(stream)) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    MRC_CUDA_CHECK(cudaGetDevice(&properties.location.id));
    MRC_CUDA_CHECK(cudaMemPoolCreate(std::out_ptr(pool_), &properties));
    std::uint64_t kept = std::numeric_limits<std::uint64_t>::max();  // Otherwise every wait empties the pool.
    MRC_CUDA_CHECK(cudaMemPoolSetAttribute(pool_.get(), cudaMemPoolAttrReleaseThreshold, &kept));
  }
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  /// Queued work may still read the staging blocks, or memory that outlives the context.
  ~DeviceMemory() { Destroyer<cudaStreamSynchronize>{}(stream_->get()); }

  const Stream& stream() const { return *stream_; }

  Memory allocate(Size bytes) const {
    void* data = nullptr;
    if (bytes != 0) {
      stream_->refuse_during_capture("allocate memory");
      const cudaError_t allocation = cudaMallocFromPoolAsync(&data, bytes, pool_.get(), stream_->get());
      if (allocation == cudaErrorMemoryAllocation) throw_exhausted(bytes);
      MRC_CUDA_CHECK(allocation);
    }
    return {data, [owner = std::weak_ptr(stream_)](void* freed) {
              const std::shared_ptr stream = owner.lock();
              stream ? Destroyer<cudaFreeAsync>{}(freed, stream->get()) : Destroyer<cudaFree>{}(freed);
            }};
  }

  /// Does not wait for the copy, but is done with `host`.
  template <class T>
  void upload(const T* host, Size count, T* data) {
    stream_->refuse_during_capture("upload or download");
    staging_.upload(stream_->get(), std::as_bytes(std::span(host, count)), reinterpret_cast<std::byte*>(data));
  }

  template <class T>
  void download(const T* data, Size count, T* host) {
    stream_->refuse_during_capture("upload or download");
    const Size bytes = count * Size{sizeof(T)};
    if (bytes > 0) MRC_CUDA_CHECK(cudaMemcpyAsync(host, data, bytes, cudaMemcpyDeviceToHost, stream_->get()));
    stream_->synchronize();
    staging_.rewind();
  }

  template <class T>
  void fill_bytes(T* data, Size count, int byte) const {
    if (count > 0) MRC_CUDA_CHECK(cudaMemsetAsync(data, byte, count * sizeof(T), stream_->get()));
  }

 private:
  [[noreturn]] void throw_exhausted(Size bytes) const {
    forget_failure();
    stream_->synchronize();
    MRC_CUDA_CHECK(cudaMemPoolTrimTo(pool_.get(), 0));
    constexpr Size mebibyte = Size{1} << 20;
    std::size_t available = 0, total = 0;
    MRC_CUDA_CHECK(cudaMemGetInfo(&available, &total));
    throw CudaError(join("CUDA: ", explain(cudaErrorMemoryAllocation), ": ", ceil_div(bytes, mebibyte),
                         " MiB more are needed, and ", available / mebibyte, " of ", total / mebibyte,
                         " MiB are free"));
  }

  std::shared_ptr<const Stream> stream_;
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
  Staging staging_;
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
