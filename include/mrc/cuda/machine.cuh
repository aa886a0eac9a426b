#pragma once

#include <cuda_runtime.h>

#include <limits>
#include <memory>
#include <optional>
#include <utility>

#include "mrc/core/thread_pool.hpp"
#include "mrc/cuda/blas.cuh"
#include "mrc/cuda/options.cuh"

namespace mrc::detail::gpu {

inline constexpr int block_threads = 256;

struct Grid {
  Size blocks = 0;
  int threads = block_threads;
  std::size_t shared_bytes = 0;
};

/// Throws unless there is a driver, and the current device is one that the kernels support.
inline void require_device() {
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status != cudaSuccess || devices == 0) {
    forget_failure();
    throw CudaError(join("CUDA is not available: ", explain(status == cudaSuccess ? cudaErrorNoDevice : status)));
  }
  int device = 0, major = 0, minor = 0;
  MRC_CUDA_CHECK(cudaGetDevice(&device));
  MRC_CUDA_CHECK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
  MRC_CUDA_CHECK(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device));
  if (std::pair(major, minor) < std::pair(7, 5)) {
    throw CudaError(join("CUDA is not available: device ", device, " has compute capability ", major, ".", minor,
                         ", and 7.5 or later is needed"));
  }
}

/// What every operation runs on: a stream, device memory, scratch memory, cuBLAS and threads on the host.
class Machine {
 public:
  explicit Machine(const CudaOptions& options)
      : options_(options), stream_(std::make_shared<Stream>(options.stream)), memory_(stream_) {}
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  const CudaSwitchovers& switchovers() const { return options_.switchovers; }
  Stream& stream() { return *stream_; }
  DeviceMemory& memory() { return memory_; }
  Scratch scratch() { return {memory_, scratch_}; }

  /// Opened at first use, since geometry does not need it.
  Blas& blas() { return blas_ ? *blas_ : blas_.emplace(memory_, options_.tf32); }
  /// Started at first use, likewise.
  ThreadPool& threads() { return threads_ ? *threads_ : threads_.emplace(thread_count(options_.threads)); }

  template <class... Parameters, class... Arguments>
  void launch(void (*kernel)(Parameters...), Grid grid, const Arguments&... arguments) {
    if (grid.blocks == 0) return;
    if (grid.blocks > std::numeric_limits<int>::max()) {
      throw CudaError(join("CUDA: the input is too large for one launch: it needs ", grid.blocks, " blocks"));
    }
    cudaLaunchConfig_t config{};
    config.gridDim = dim3(static_cast<unsigned>(grid.blocks));
    config.blockDim = dim3(grid.threads);
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = stream_->get();
    MRC_CUDA_CHECK(cudaLaunchKernelEx(&config, kernel, arguments...));
  }

 private:
  CudaOptions options_;
  std::shared_ptr<Stream> stream_;  ///< Memory keeps a weak pointer to it, since it may outlive the context.
  DeviceMemory memory_;
  ScratchStack scratch_;
  std::optional<Blas> blas_;
  std::optional<ThreadPool> threads_;
};

}  // namespace mrc::detail::gpu
