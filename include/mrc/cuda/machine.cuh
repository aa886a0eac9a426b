#pragma once

#include <cuda_runtime.h>

#include <deque>
#include <limits>
#include <memory>
#include <optional>
#include <utility>

#include "mrc/core/thread_pool.hpp"
#include "mrc/cuda/blas.cuh"
#include "mrc/cuda/options.cuh"
#include "mrc/cuda/schedule.cuh"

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
  Scratch scratch() { return {memory_, scratch_[current_scratch_]}; }

  /// Opened at first use, since geometry does not need it.
  Blas& blas() { return blas_ ? *blas_ : blas_.emplace(options_.tf32); }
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

  /// Calls operation(*this, arguments...), which touches no memory but its footprint and scratch memory. In a replayed
  /// step it may run beside other operations, and so has scratch memory to itself.
  template <class Operation, class... Arguments>
  void issue(const Footprint& footprint, Operation operation, const Arguments&... arguments) {
    const auto run = [&] { operation(*this, arguments...); };
    if (replay_depth_ != 1) return run();
    const ScopedValue own_scratch(current_scratch_, ++step_operations_);
    if (current_scratch_ == scratch_.size()) scratch_.emplace_back();
    stream_->capturing() ? schedule_.add(stream_->get(), footprint, run) : run();
  }

  /// Runs `step` once, which lets scratch memory grow, then records it as a graph and launches that for the rest.
  /// Inside another recording, or if another thread spoils this one, it simply repeats the step.
  template <class Step>
  void replay(Size times, Step& step) {
    if (times <= 0) return;
    const ScopedValue inside(replay_depth_, replay_depth_ + 1);
    const auto pass = [&] {
      if (replay_depth_ == 1) {
        schedule_ = {};
        step_operations_ = 0;
      }
      step();
    };
    pass();
    if (times == 1 || (!stream_->capturing() && stream_->replay(times - 1, pass))) return;
    for (Size time = 1; time < times; ++time) pass();
  }

  /// Whether work is being recorded, or is about to be. It then has to take the shapes that it will in the graph.
  bool recording() const { return replay_depth_ > 0 || stream_->capturing(); }

 private:
  class ScopedValue {
   public:
    ScopedValue(std::size_t& place, std::size_t value) : place_(place), before_(std::exchange(place, value)) {}
    ScopedValue(const ScopedValue&) = delete;
    ScopedValue& operator=(const ScopedValue&) = delete;
    ~ScopedValue() { place_ = before_; }

   private:
    std::size_t& place_;
    std::size_t before_;
  };

  CudaOptions options_;
  std::shared_ptr<Stream> stream_;  ///< Memory keeps a weak pointer to it, since it may outlive the context.
  DeviceMemory memory_;
  std::deque<ScratchStack> scratch_{1};  ///< The common stack, and one for each operation of a replayed step.
  std::size_t current_scratch_ = 0, step_operations_ = 0;
  std::size_t replay_depth_ = 0;
  Schedule schedule_;
  std::optional<Blas> blas_;
  std::optional<ThreadPool> threads_;
};

}  // namespace mrc::detail::gpu
