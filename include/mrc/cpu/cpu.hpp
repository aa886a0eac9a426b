#pragma once

#include <algorithm>
#include <concepts>
#include <span>
#include <vector>

#include "mrc/core/backend.hpp"
#include "mrc/cpu/dense/descend.hpp"
#include "mrc/cpu/dense/multiply.hpp"
#include "mrc/cpu/dense/pointnet.hpp"
#include "mrc/cpu/dense/rows.hpp"
#include "mrc/cpu/dense/winners.hpp"
#include "mrc/cpu/row_team.hpp"
#include "mrc/cpu/search/chamfer.hpp"
#include "mrc/cpu/search/farthest_points.hpp"
#include "mrc/cpu/search/knn.hpp"
#include "mrc/cpu/sparse/convolve.hpp"
#include "mrc/cpu/sparse/number_kept.hpp"

namespace mrc {

/// The CPU back end; core/backend.hpp says what each kernel does. Networks compute in T, and geometry in the scalar
/// of the points given. Results do not depend on the number of threads.
template <std::floating_point T>
class BasicCpu : public detail::HostAllocator {
 public:
  using Scalar = T;

  /// 0 threads means one per core. Throws std::invalid_argument if this processor lacks `isa`.
  explicit BasicCpu(int threads = 0, Isa isa = best_isa()) : machine_(thread_count(threads), isa) {
    detail::require(threads >= 0, "Cpu: expected 0 or more threads, got ", threads);
    detail::require(isa <= best_isa(), "Cpu: this processor does not have ", name(isa));
  }

  int threads() const { return machine_.threads(); }
  Isa isa() const { return machine_.isa(); }

  /// Zeros, in memory that this back end's kernels can write to.
  template <class U>
  static std::vector<U> host_vector(Size size) {
    std::vector<U> values;
    detail::reserve_large(values, size);
    values.resize(size);
    return values;
  }

  template <class U>
  void upload(const U* host, Size count, U* data) {
    machine_.for_ranges(count, 1, [&](detail::Range r) { std::copy_n(host + r.begin, r.size(), data + r.begin); });
  }
  template <class U>
  void download(const U* data, Size count, U* host) {
    upload(data, count, host);
  }
  template <class U>
  void clear(U* data, Size count) {
    machine_.for_ranges(count, 1, [&](detail::Range r) { std::fill_n(data + r.begin, r.size(), U{}); });
  }

  template <class U>
  void knn(const Points<U>& queries, const Points<U>& references, Size k, NeighbourArrays<U> out) {
    detail::knn(machine_, queries, references, k, out);
  }
  template <class U>
  void chamfer(const Points<U>& a, const Points<U>& b, ChamferKind kind, const ChamferArrays<U>& out) {
    detail::chamfer(machine_, a, b, kind, out);
  }
  template <class U>
  void knn_mask(const Points<U>& queries, const Points<U>& references, Size k, Index* kept, Index* lengths) {
    detail::knn_mask(machine_, queries, references, k, kept, lengths);
  }
  template <class U>
  void farthest_points(const Points<U>& points, Size count, Index start, Index* out) {
    detail::farthest_points(machine_, points, count, start, out);
  }

  template <class Function, class... Inputs>
  void map(Function function, Size count, T* out, const Inputs*... inputs) {
    detail::map(machine_, function, count, out, inputs...);
  }
  template <class Function>
  void for_each(Function function, Size count) {
    machine_.for_ranges(count, 4, [&](detail::Range range) {
      for (Size i = range.begin; i < range.end; ++i) function(i);
    });
  }
  template <class Function>
  void for_each_row(Function function, Size rows, Size cost) {
    detail::for_each_row<T>(machine_, function, rows, cost);
  }
  template <class Function>
  void for_each_on_host(const Function& function, Size count) {
    machine_.for_each_job(count, function);
  }
  template <class Step>
  void replay(Size times, Step&& step) {
    for (Size time = 0; time < times; ++time) step();
  }

  void multiply(const Product<T>& product) { detail::multiply(machine_, product); }
  void repeat(Repetition shape, const T* in, T* out) { detail::repeat(machine_, shape, in, out); }
  void sum(Repetition shape, const T* in, T* out) { detail::sum(machine_, shape, in, out); }
  void gather(const RowChoice& choice, const T* in, T* out) { detail::gather(machine_, choice, in, out); }
  void scatter(const RowChoice& choice, const T* in, T* out) { detail::scatter(machine_, choice, in, out); }

  void convolve(const Convolution<T>& convolution, T* out) { detail::convolve(machine_, convolution, out); }
  void correlate(const Convolution<T>& convolution, const T* gradient, T* out) {
    detail::correlate(machine_, convolution, gradient, out);
  }
  Size number_kept(Index* flags, Size count) { return detail::number_kept(flags, count); }

  void descend(const Descent<T>& descent, const T* gradient) { detail::descend(machine_, descent, gradient); }
  void descend_through(const Product<T>& product, const Descent<T>& descent, const T* gradient, T* a_gradient) {
    detail::descend_through(machine_, product, descent, gradient, a_gradient);
  }

  void strongest_points(const Points<T>& points, std::span<const PointLayer<T>> layers, Index* strongest) {
    detail::strongest_points(machine_, points, layers, strongest);
  }
  Size list_winners(Size clouds, Size channels, Size size, const Index* strongest, Index* rows, Index* row_of) {
    return detail::list_winners(machine_, clouds, channels, size, strongest, rows, row_of);
  }
  void winner_features(const Winners& winners, const T* activations, const T* weights, T* features) {
    detail::winner_features(machine_, winners, activations, weights, features);
  }
  void winner_activations(const Winners& winners, const T* features, const T* weights, T* activations) {
    detail::winner_activations(machine_, winners, features, weights, activations);
  }
  void winner_weights(const Winners& winners, const T* features, const T* activations, T* weights) {
    detail::winner_weights(machine_, winners, features, activations, weights);
  }

 private:
  detail::Machine machine_;
};

using Cpu = BasicCpu<float>;

}  // namespace mrc
