#pragma once

#include <memory>
#include <span>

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
#include "mrc/cuda/sparse/convolve.cuh"
#include "mrc/cuda/sparse/number_kept.cuh"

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
    machine_->issue(Footprint().reads(queries).reads(references).writes(out, total(queries) * k), detail::gpu::knn,
                    queries, references, k, out);
  }
  void chamfer(const Points<float>& a, const Points<float>& b, ChamferKind kind, const ChamferArrays<float>& out) {
    Footprint footprint;
    footprint.reads(a).writes(out.a_to_b, total(a)).writes(out.a_gradient, 3 * total(a));
    footprint.reads(b).writes(out.b_to_a, total(b)).writes(out.b_gradient, 3 * total(b));
    machine_->issue(footprint.writes(out.losses, a.clouds), detail::gpu::chamfer, a, b, kind, out);
  }
  void knn_mask(const Points<float>& queries, const Points<float>& references, Size k, Index* kept, Index* lengths) {
    Footprint footprint;
    footprint.reads(queries).reads(references).writes(kept, total(references)).writes(lengths, references.clouds);
    machine_->issue(footprint, detail::gpu::knn_mask, queries, references, k, kept, lengths);
  }
  void farthest_points(const Points<float>& points, Size count, Index start, Index* out) {
    machine_->issue(Footprint().reads(points).writes(out, points.clouds * count), detail::gpu::farthest_points,
                    detail::gpu::Sampling{points, count, start, out});
  }

  template <class Function, class... Inputs>
  void map(Function function, Size count, float* out, const Inputs*... inputs) {
    // A function that can hold a pointer may read anything.
    if (alignof(Function) >= alignof(void*)) return detail::gpu::map(*machine_, function, count, out, inputs...);
    Footprint footprint;
    (footprint.reads(inputs, count), ...);
    machine_->issue(footprint.writes(out, count), detail::gpu::map<Function, Inputs...>, function, count, out,
                    inputs...);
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

  template <class Step>
  void replay(Size times, Step&& step) {
    machine_->replay(times, step);
  }

  void multiply(const Product<float>& p) {
    machine_->issue(Footprint().reads(p).writes(p.out, p.groups * p.rows * p.cols), detail::gpu::multiply, p);
  }
  void repeat(Repetition shape, const float* in, float* out) {
    const Size once = shape.outer * shape.inner;
    machine_->issue(Footprint().reads(in, once).writes(out, once * shape.times), detail::gpu::repeat, shape, in, out);
  }
  void sum(Repetition shape, const float* in, float* out) {
    const Size once = shape.outer * shape.inner;
    machine_->issue(Footprint().reads(in, once * shape.times).writes(out, once), detail::gpu::sum, shape, in, out);
  }
  void gather(const RowChoice& choice, const float* in, float* out) {
    const Size width = choice.clouds * choice.cols;
    machine_->issue(Footprint().reads(choice).reads(in, width * choice.size).writes(out, width * choice.count),
                    detail::gpu::gather, choice, in, out);
  }
  void scatter(const RowChoice& choice, const float* in, float* out) {
    const Size width = choice.clouds * choice.cols;
    machine_->issue(Footprint().reads(choice).reads(in, width * choice.count).writes(out, width * choice.size),
                    detail::gpu::scatter, choice, in, out);
  }

  void convolve(const Convolution<float>& convolution, float* out) {
    detail::gpu::convolve(*machine_, convolution, out);
  }
  void correlate(const Convolution<float>& convolution, const float* gradient, float* out) {
    detail::gpu::correlate(*machine_, convolution, gradient, out);
  }
  Size number_kept(Index* flags, Size count) { return detail::gpu::number_kept(*machine_, flags, count); }

  void descend(const Descent<float>& descent, const float* gradient) {
    machine_->issue(Footprint().reads(gradient, descent.weights.size()).writes(descent), detail::gpu::descend, descent,
                    gradient);
  }
  void descend_through(const Product<float>& p, const Descent<float>& descent, const float* gradient,
                       float* a_gradient) {
    const Size rows = p.groups * p.rows;
    machine_->issue(
        Footprint().reads(p).reads(gradient, rows * p.cols).writes(descent).writes(a_gradient, rows * p.depth),
        detail::gpu::descend_through, p, descent, gradient, a_gradient);
  }

  void strongest_points(const Points<float>& points, std::span<const PointLayer<float>> layers, Index* strongest) {
    Footprint footprint;
    for (const PointLayer<float>& layer : layers) {
      footprint.reads(layer.weights, layer.inputs * layer.outputs).reads(layer.bias, layer.outputs);
    }
    footprint.reads(points).writes(strongest, points.clouds * layers.back().outputs);
    machine_->issue(footprint, detail::gpu::strongest_points, points, layers, strongest);
  }
  /// Merging repeats saves much of a batch's backward pass but needs the count read back, which a graph cannot do.
  Size list_winners(Size clouds, Size channels, Size size, const Index* strongest, Index* rows, Index* row_of) {
    const detail::gpu::WinnerList list{clouds, channels, size, strongest, rows, row_of};
    if (clouds > 1 && size > 0 && !machine_->recording()) return detail::gpu::list_distinct_winners(*machine_, list);
    const Size entries = clouds * channels;
    machine_->issue(Footprint().reads(strongest, entries).writes(rows, entries).writes(row_of, entries),
                    detail::gpu::list_every_winner, list);
    return entries;
  }
  void winner_features(const Winners& w, const float* activations, const float* weights, float* features) {
    Footprint footprint;
    footprint.reads(w).reads(activations, w.rows * w.width).reads(weights, w.channels * w.width);
    footprint.writes(features, w.clouds * w.channels);
    machine_->issue(footprint, detail::gpu::winner_features, w, activations, weights, features);
  }
  void winner_activations(const Winners& w, const float* features, const float* weights, float* activations) {
    Footprint footprint;
    footprint.reads(w).reads(features, w.clouds * w.channels).reads(weights, w.channels * w.width);
    footprint.writes(activations, w.rows * w.width);
    machine_->issue(footprint, detail::gpu::winner_activations, w, features, weights, activations);
  }
  void winner_weights(const Winners& w, const float* features, const float* activations, float* weights) {
    Footprint footprint;
    footprint.reads(w).reads(features, w.clouds * w.channels).reads(activations, w.rows * w.width);
    footprint.writes(weights, w.channels * w.width);
    machine_->issue(footprint, detail::gpu::winner_weights, w, features, activations, weights);
  }

 private:
  using Footprint = detail::gpu::Footprint;

  static Size total(const Points<float>& points) { return points.clouds * points.size; }

  std::unique_ptr<detail::gpu::Machine> machine_;
};

static_assert(Backend<Cuda>);

}  // namespace mrc
