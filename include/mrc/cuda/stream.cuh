#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <optional>
#include <type_traits>

#include "mrc/core/config.hpp"
#include "mrc/cuda/error.cuh"

namespace mrc::detail::gpu {

template <auto destroy>
struct Destroyer {
  template <class Handle>
  void operator()(Handle handle) const {
    static_cast<void>(destroy(handle));  // A destructor has nobody to tell; a lasting fault fails the next call.
  }
};

template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<destroy>>;

/// The queue of a context's work, and the recording of that work as a graph.
class Stream {
 public:
  explicit Stream(std::optional<cudaStream_t> borrowed) {
    cudaStream_t own = nullptr;
    MRC_CUDA_CHECK(cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking));
    own_.reset(own);
    current_ = borrowed.value_or(own);
  }

  /// Where work goes now.
  cudaStream_t get() const { return current_; }

  void synchronize() const { MRC_CUDA_CHECK(cudaStreamSynchronize(current_)); }

  /// Whether work is being recorded, by `replay` or by the application, instead of run.
  bool capturing() const {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    MRC_CUDA_CHECK(cudaStreamIsCapturing(current_, &status));
    return status != cudaStreamCaptureStatusNone;
  }

  /// Records what `step` issues, and runs it `times` times.
  template <class Step>
  void replay(Size times, Step& step) {
    update_executable(capture(step).get());
    for (Size time = 0; time < times; ++time) MRC_CUDA_CHECK(cudaGraphLaunch(executable_.get(), current_));
  }

 private:
  using Graph = Owned<cudaGraph_t, cudaGraphDestroy>;

  /// Records on the context's own stream, because the application's may be the default one, which cannot record.
  template <class Step>
  Graph capture(Step& step) {
    // Thread-local mode leaves the contexts of other threads free to allocate meanwhile.
    MRC_CUDA_CHECK(cudaStreamBeginCapture(own_.get(), cudaStreamCaptureModeThreadLocal));
    cudaStream_t running = current_;
    current_ = own_.get();
    cudaGraph_t graph = nullptr;
    try {
      step();
    } catch (...) {
      current_ = running;
      if (cudaStreamEndCapture(own_.get(), &graph) != cudaSuccess) forget_failure();
      const Graph discarded(graph);
      throw;
    }
    current_ = running;
    MRC_CUDA_CHECK(cudaStreamEndCapture(own_.get(), &graph));
    return Graph(graph);
  }

  /// Updating costs far less than instantiating, and works whenever the graph has the shape of the last.
  void update_executable(cudaGraph_t graph) {
    if (executable_ != nullptr) {
      cudaGraphExecUpdateResultInfo result{};
      const cudaError_t update = cudaGraphExecUpdate(executable_.get(), graph, &result);
      if (update != cudaErrorGraphExecUpdateFailure) return MRC_CUDA_CHECK(update);
      forget_failure();
    }
    executable_.reset();
    cudaGraphExec_t executable = nullptr;
    MRC_CUDA_CHECK(cudaGraphInstantiate(&executable, graph, 0));
    executable_.reset(executable);
  }

  Owned<cudaStream_t, cudaStreamDestroy> own_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
  cudaStream_t current_ = nullptr;
};

}  // namespace mrc::detail::gpu
