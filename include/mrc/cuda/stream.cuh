#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "mrc/cuda/error.cuh"

namespace mrc::detail::gpu {

template <auto destroy>
struct Destroyer {
  void operator()(auto... handles) const {
    // A destructor has nobody to tell, and a lasting fault fails the next call.
    if (static_cast<int>(destroy(handles...)) != 0) forget_failure();
  }
};

template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<destroy>>;

/// The queue of a context's work, and the recording of that work as a graph.
class Stream {
 public:
  explicit Stream(std::optional<cudaStream_t> borrowed) {
    MRC_CUDA_CHECK(cudaStreamCreateWithFlags(std::out_ptr(own_), cudaStreamNonBlocking));
    current_ = borrowed.value_or(own_.get());
  }

  /// Where work goes now.
  cudaStream_t get() const { return current_; }

  /// Whether work is being recorded, by `replay` or by the application, instead of run.
  bool capturing() const {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    MRC_CUDA_CHECK(cudaStreamIsCapturing(current_, &status));
    return status != cudaStreamCaptureStatusNone;
  }

  void refuse_during_capture(const char* action) const {
    if (capturing()) throw CudaError(join("CUDA: cannot ", action, " while a graph is being captured"));
  }

  void synchronize() const {
    refuse_during_capture("wait for the device");
    MRC_CUDA_CHECK(cudaStreamSynchronize(current_));
  }

  /// Records what `step` issues, and runs it `times` times. Returns false, having run nothing, if the recording was
  /// spoilt, as it is when any thread waits for the whole device: closing cuBLAS in another context does that.
  template <class Step>
  bool replay(Size times, Step& step) {
    const Graph graph = capture(step);
    if (graph == nullptr) return false;
    update_executable(graph.get());
    for (Size time = 0; time < times; ++time) MRC_CUDA_CHECK(cudaGraphLaunch(executable_.get(), current_));
    return true;
  }

 private:
  using Graph = Owned<cudaGraph_t, cudaGraphDestroy>;

  /// Records on the context's own stream, because the application's may be the default one, which cannot record.
  template <class Step>
  Graph capture(Step& step) {
    // Thread-local mode leaves the contexts of other threads free to allocate meanwhile.
    MRC_CUDA_CHECK(cudaStreamBeginCapture(own_.get(), cudaStreamCaptureModeThreadLocal));
    cudaStream_t running = std::exchange(current_, own_.get());
    try {
      step();
    } catch (...) {
      if (end_capture(running) != nullptr) throw;
      return nullptr;
    }
    return end_capture(running);
  }

  /// Null if the recording was spoilt.
  Graph end_capture(cudaStream_t running) {
    cudaGraph_t graph = nullptr;
    const cudaError_t capture = cudaStreamEndCapture(std::exchange(current_, running), &graph);
    if (capture == cudaErrorStreamCaptureInvalidated) {
      forget_failure();
      return nullptr;
    }
    MRC_CUDA_CHECK(capture);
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
    MRC_CUDA_CHECK(cudaGraphInstantiate(std::out_ptr(executable_), graph, 0));
  }

  Owned<cudaStream_t, cudaStreamDestroy> own_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
  cudaStream_t current_ = nullptr;
};

}  // namespace mrc::detail::gpu
