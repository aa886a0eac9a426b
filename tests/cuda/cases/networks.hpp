#pragma once

#include <cmath>

#include "cuda/cases/geometry.hpp"

namespace mrc::test {

struct ProductCase {
  Product<float> shape;
  bool biased = false;

  template <class B>
  Outcome operator()(B& backend) const {
    Product<float> p = shape;
    const auto a = normals(backend, p.groups / p.sharing * p.rows * p.depth, 1);
    const auto b = normals(backend, p.groups * p.depth * p.cols, 2), bias = normals(backend, biased ? p.cols : 0, 3);
    const Buffer<float> out(backend, p.groups * p.rows * p.cols);
    p.a = a.data();
    p.b = b.data();
    p.bias = if_any(bias);
    p.out = out.data();
    backend.multiply(p);
    Outcome outcome;
    outcome.add("product", backend, out, rounding);
    return outcome;
  }
};

struct RepetitionCase {
  Repetition shape;

  template <class B>
  Outcome operator()(B& backend) const {
    const auto few = normals(backend, shape.outer * shape.inner, 1),
               many = normals(backend, few.size() * shape.times, 2);
    const Buffer<float> repeated(backend, many.size()), sums(backend, few.size());
    backend.repeat(shape, few.data(), repeated.data());
    backend.sum(shape, many.data(), sums.data());
    Outcome outcome;
    outcome.add("repeated", backend, repeated, exact);
    outcome.add("sums", backend, sums, rounding);
    return outcome;
  }
};

struct RowChoiceCase {
  RowChoice shape;

  template <class B>
  Outcome operator()(B& backend) const {
    RowChoice choice = shape;
    const auto indices = to_backend(backend, random_indices(choice.clouds * choice.count, no_index, choice.size));
    choice.indices = indices.data();
    const auto all = normals(backend, choice.clouds * choice.size * choice.cols, 1);
    const auto chosen = normals(backend, indices.size() * choice.cols, 2);
    const Buffer<float> gathered(backend, chosen.size()), scattered(backend, all.size());
    backend.gather(choice, all.data(), gathered.data());
    backend.scatter(choice, chosen.data(), scattered.data());
    Outcome outcome;
    outcome.add("gathered", backend, gathered, exact);
    outcome.add("scattered", backend, scattered, exact);  // Both add in ascending order.
    return outcome;
  }
};

/// A matrix in the middle of its training, with rows that have been idle for 0, 1 and 2 steps.
class AdamState {
 public:
  template <class B>
  AdamState(B& backend, Size rows, Size cols, float beta1)
      : weights_(normals(backend, rows * cols, 4)),
        first_moment_(normals(backend, beta1 != 0 ? rows * cols : 0, 5)),
        second_moment_(to_backend(backend, cycle(rows * cols, 7))),
        idle_steps_(to_backend(backend, cycle(rows, 3))),
        clock_(to_backend(backend, std::vector<AdamClock<float>>{{0.1F, 0.2F, 1.5F, 9}})) {
    descent = {{weights_.data(), rows, cols},
               if_any(first_moment_),
               second_moment_.data(),
               idle_steps_.data(),
               clock_.data(),
               beta1,
               0.9F};
  }

  template <class B>
  Outcome outcome(B& backend) const {
    Outcome outcome;
    outcome.add("weights", backend, weights_, rounding);
    outcome.add("first moment", backend, first_moment_, rounding);
    outcome.add("second moment", backend, second_moment_, rounding);
    outcome.add("idle steps", backend, idle_steps_, exact);
    return outcome;
  }

  Descent<float> descent;

 private:
  static std::vector<float> cycle(Size count, Size period) {
    std::vector<float> values(count);
    for (Size i = 0; i < count; ++i) values[i] = static_cast<float>(i % period);
    return values;
  }

  Buffer<float> weights_, first_moment_, second_moment_, idle_steps_;
  Buffer<AdamClock<float>> clock_;
};

struct DescentCase {
  Size rows, cols;
  float beta1;

  template <class B>
  Outcome operator()(B& backend) const {
    const AdamState state(backend, rows, cols, beta1);
    const auto gradient = normals(backend, rows * cols, 1);
    backend.descend(state.descent, gradient.data());
    return state.outcome(backend);
  }
};

/// Of every three groups, the second has no gradient, and the third only its last value.
struct DescentThroughCase {
  Product<float> shape;

  template <class B>
  Outcome operator()(B& backend) const {
    Product<float> p = shape;
    const AdamState state(backend, p.groups * p.depth, p.cols, 0);
    const Size group_size = p.rows * p.cols;
    std::vector<float> values = Random(1).normals<float>(p.groups * group_size);
    for (Size group = 0; group < p.groups; ++group) {
      if (group % 3 > 0) std::fill_n(values.begin() + group * group_size, group_size + 1 - group % 3, 0.0F);
    }
    const auto gradient = to_backend(backend, values), a = normals(backend, p.groups / p.sharing * p.rows * p.depth, 2);
    const Buffer<float> a_gradient(backend, p.groups * p.rows * p.depth);
    p.a = a.data();
    p.b = state.descent.weights.data;
    backend.descend_through(p, state.descent, gradient.data(), a_gradient.data());
    Outcome outcome = state.outcome(backend);
    outcome.add("gradient of a", backend, a_gradient, rounding);
    return outcome;
  }
};

struct PoolingCase {
  Batch points;
  std::vector<Size> widths;

  template <class B>
  Outcome operator()(B& backend) const {
    std::vector<Buffer<float>> parameters;
    const auto parameter = [&](Size count) { return parameters.emplace_back(normals(backend, count, count)).data(); };
    std::vector<PointLayer<float>> layers;
    for (const Size outputs : widths) {
      const Size inputs = layers.empty() ? 3 : layers.back().outputs;
      layers.push_back({parameter(inputs * outputs), parameter(outputs), inputs, outputs});
    }
    const StoredBatch stored(backend, points, points.size);
    const Buffer<Index> strongest(backend, points.clouds() * widths.back());
    backend.strongest_points(stored.view, layers, strongest.data());
    Outcome outcome;
    outcome.add("strongest", backend, strongest, exact);
    return outcome;
  }
};

/// Back ends may list the winners in any order, so this compares the points that the list leads to.
struct WinnerListCase {
  Size clouds, channels, size;

  template <class B>
  Outcome operator()(B& backend) const {
    const auto strongest = to_backend(backend, random_indices(clouds * channels, 0, size));
    const Buffer<Index> rows(backend, strongest.size()), row_of(backend, strongest.size());
    const Size listed = backend.list_winners(clouds, channels, size, strongest.data(), rows.data(), row_of.data());
    const std::vector<Index> points = to_host(backend, rows.data(), listed);
    std::vector<Index> winners = to_host(backend, row_of);
    for (Index& winner : winners) winner = points.at(winner);
    Outcome outcome;
    outcome.add("winners", winners, exact);
    if (clouds > 1) outcome.add("listed", std::vector{listed}, exact);
    return outcome;
  }
};

/// `shape.rows` is a multiple of `shape.clouds`.
struct WinnersCase {
  Winners shape;

  template <class B>
  Outcome operator()(B& backend) const {
    Winners w = shape;
    const Size rows_each = w.rows / w.clouds;
    std::vector<Index> rows = random_indices(w.clouds * w.channels, 0, rows_each);
    for (Size i = 0; i < std::ssize(rows); ++i) rows[i] += static_cast<Index>(i / w.channels * rows_each);
    const auto row_of = to_backend(backend, rows);
    w.row_of = row_of.data();
    const auto features = normals(backend, row_of.size(), 1), activations = normals(backend, w.rows * w.width, 2);
    const auto weights = normals(backend, w.channels * w.width, 3);
    const Buffer<float> out[] = {{backend, features.size()}, {backend, activations.size()}, {backend, weights.size()}};
    backend.winner_features(w, activations.data(), weights.data(), out[0].data());
    backend.winner_activations(w, features.data(), weights.data(), out[1].data());
    backend.winner_weights(w, features.data(), activations.data(), out[2].data());
    Outcome outcome;
    outcome.add("features", backend, out[0], rounding);
    outcome.add("activations", backend, out[1], rounding);
    outcome.add("weights", backend, out[2], rounding);
    return outcome;
  }
};

}  // namespace mrc::test
