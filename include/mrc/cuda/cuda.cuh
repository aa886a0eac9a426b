#pragma once

#include <memory>
#include <span>
#include <utility>

#include "mrc/core/backend.hpp"
#include "mrc/cuda/dense/descend.cuh"
#include "mrc/cuda/dense/descend_through.cuh"
#include "mrc/cuda/dense/multiply.cuh"
#include "mrc/cuda/dense/pointnet.cuh"
#include "mrc/cuda/dense/repetition.cuh"
#include "mrc/cuda/dense/row_choice.cuh"
#include "mrc/cuda/dense/winners.cuh"
#include "mrc/cuda/row_team.cuh"
#include "mrc/cuda/search/chamfer.cuh"
#include "mrc/cuda/search/farthest_points.cuh"
#include "mrc/cuda/search/knn.cuh"

namespace mrc {

/// The CUDA back end; core/backend.hpp says what each kernel does. Kernels are queued on one stream of the device that
/// is current at construction, which must be current whenever the context is used. Every method throws CudaError.
class Cuda {
 public:
  using Scalar = float;

  /// Throws CudaError, in plain words, if there is no driver or no device of compute capability 7.5 or later.
  explicit Cuda(const CudaOptions& options = {}) {
    detail::gpu::require_device();
    machine_ = std::make_unique<detail::gpu::Machine>(options);
  }
  explicit Cuda(cudaStream_t stream) : Cuda(CudaOptions{.stream = stream}) {}

  cudaStream_t stream() const { return machine_->stream().get(); }
  void synchronize() const { machine_->stream().synchronize(); }

  Memory allocate(Size bytes) const { return machine_->memory().allocate(bytes); }
  template <class T>
  void upload(const T* host, Size count, T* data) {
    machine_->memory().upload(host, count, data);
  }
  template <class T>
  void download(const T* data, Size count, T* host) {
    machine_->memory().download(data, count, host);
  }
  template <class T>
  void clear(T* data, Size count) {
    machine_->memory().fill_bytes(data, count, 0);
  }

  void knn(const Points<float>& queries, const Points<float>& references, Size k, NeighbourArrays<float> out) {
    detail::gpu::knn(*machine_, queries, references, k, out);
  }
  void chamfer(const Points<float>& a, const Points<float>& b, ChamferKind kind, const ChamferArrays<float>& out) {
    detail::gpu::chamfer(*machine_, a, b, kind, out);
  }
  void knn_mask(const Points<float>& queries, const Points<float>& references, Size k, Index* kept, Index* lengths) {
    detail::gpu::knn_mask(*machine_, queries, references, k, kept, lengths);
  }
  void farthest_points(const Points<float>& points, Size count, Index start, Index* out) {
    detail::gpu::farthest_points(*machine_, {points, count, start, out});
  }

  template <class Function, class... Inputs>
  void map(Function function, Size count, float* out, const Inputs*... inputs) {
    detail::gpu::map(*machine_, function, count, out, inputs...);
  }
  template <class Function>
  void for_each(Function function, Size count) {
    detail::gpu::for_each(*machine_, function, count);
  }
  template <class Function>
  void for_each_on_host(const Function& function, Size count) {
    machine_->threads().run_jobs(count, function);
  }
  template <class Function>
  void for_each_row(Function function, Size rows, Size /*cost*/) {
    detail::gpu::for_each_row(*machine_, function, rows);
  }

  /// Runs `step` once, which lets scratch memory grow, then records it as a graph and launches that for the rest.
  /// Inside another recording, or if another thread spoils this one, it simply repeats the step.
  template <class Step>
  void replay(Size times, Step&& step) {
    const FixedShapes fixed(fixed_shapes_);
    if (times <= 0) return;
    step();
    if (times == 1 || (!machine_->stream().capturing() && machine_->stream().replay(times - 1, step))) return;
    for (Size time = 1; time < times; ++time) step();
  }

  void multiply(const Product<float>& product) { detail::gpu::multiply(*machine_, product); }
  void repeat(Repetition shape, const float* in, float* out) { detail::gpu::repeat(*machine_, shape, in, out); }
  void sum(Repetition shape, const float* in, float* out) { detail::gpu::sum(*machine_, shape, in, out); }
  void gather(const RowChoice& choice, const float* in, float* out) { detail::gpu::gather(*machine_, choice, in, out); }
  void scatter(const RowChoice& choice, const float* in, float* out) {
    detail::gpu::scatter(*machine_, choice, in, out);
  }

  void descend(const Descent<float>& descent, const float* gradient) {
    detail::gpu::descend(*machine_, descent, gradient);
  }
  void descend_through(const Product<float>& product, const Descent<float>& descent, const float* gradient,
                       float* a_gradient) {
    detail::gpu::descend_through(*machine_, product, descent, gradient, a_gradient);
  }

  void strongest_points(const Points<float>& points, std::span<const PointLayer<float>> layers, Index* strongest) {
    detail::gpu::strongest_points(*machine_, points, layers, strongest);
  }
  /// Merging repeats saves much of a batch's backward pass but needs the count read back, which a graph cannot do.
  Size list_winners(Size clouds, Size channels, Size size, const Index* strongest, Index* rows, Index* row_of) {
    const detail::gpu::WinnerList list{clouds, channels, size, strongest, rows, row_of};
    const bool merge = clouds > 1 && size > 0 && !fixed_shapes_ && !machine_->stream().capturing();
    return merge ? detail::gpu::list_distinct_winners(*machine_, list)
                 : detail::gpu::list_every_winner(*machine_, list);
  }
  void winner_features(const Winners& winners, const float* activations, const float* weights, float* features) {
    detail::gpu::winner_features(*machine_, winners, activations, weights, features);
  }
  void winner_activations(const Winners& winners, const float* features, const float* weights, float* activations) {
    detail::gpu::winner_activations(*machine_, winners, features, weights, activations);
  }
  void winner_weights(const Winners& winners, const float* features, const float* activations, float* weights) {
    detail::gpu::winner_weights(*machine_, winners, features, activations, weights);
  }

 private:
  /// While it lives, eager work takes the shapes that recorded work will, and so grows memory far enough.
  class FixedShapes {
   public:
    explicit FixedShapes(bool& flag) : flag_(flag), before_(std::exchange(flag, true)) {}
    FixedShapes(const FixedShapes&) = delete;
    FixedShapes& operator=(const FixedShapes&) = delete;
    ~FixedShapes() { flag_ = before_; }

   private:
    bool& flag_;
    bool before_;
  };

  std::unique_ptr<detail::gpu::Machine> machine_;
  bool fixed_shapes_ = false;
};

static_assert(Backend<Cuda>);

}  // namespace mrc
