#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include "mrc/autodiff/adam.hpp"
#include "mrc/autodiff/matmul.hpp"

namespace mrc {

namespace detail {

/// Adds to the diagonals of square matrices that stand one under another.
template <class T>
struct ShiftDiagonals {
  T* squares;
  Size side;
  T shift;

  template <class Team>
  MRC_HOST_DEVICE MRC_INLINE void operator()(Team team, Size matrix) const {
    if (team.first() != 0) return;
    for (Size i = 0; i < side; ++i) squares[(matrix * side + i) * side + i] += shift;
  }
};

}  // namespace detail

/// Brings the singular values of `count` matrices, one under another, all near 1. The result has no gradient.
///
/// A Newton-Schulz step (Jordan et al., 2024) multiplies x by a + b G + c G^2, where G is its Gram matrix. With x
/// scaled by the fourth root of c, that factor is (G + h)^2 + a - h^2, which needs only products and shifts of a
/// diagonal.
template <Backend B>
Var<B> orthogonalise(Var<B> x, Size count = 1) {
  using T = B::Scalar;
  constexpr double a = 3.4445, b = -4.7750, c = 2.0315;
  const double scale = std::pow(c, 0.25), h = b / (2 * std::sqrt(c));
  const Size rows = x.rows / count, size = rows * x.cols, side = std::min(rows, x.cols);
  const bool tall = rows >= x.cols;
  B& backend = x.backend();

  // The steps reuse their memory, and so stay in cache.
  T* now = x.tape->template take<T>(x.size());
  T* next = x.tape->template take<T>(x.size());
  T* const gram = x.tape->template take<T>(count * side * side);
  T* const factor = x.tape->template take<T>(count * side * side);
  backend.for_each_row(detail::Normalise<T>{x.data, now, x.tape->template take<T>(count), size,
                                            static_cast<T>(scale / std::sqrt(size)), std::numeric_limits<T>::min()},
                       count, size);
  for (int step = 0; step < 5; ++step) {
    backend.multiply({now, now, gram, side, std::max(rows, x.cols), side, tall, !tall, count});
    backend.for_each_row(detail::ShiftDiagonals<T>{gram, side, static_cast<T>(h)}, count, 16 * side);
    backend.multiply({gram, gram, factor, side, side, side, false, false, count});
    backend.for_each_row(detail::ShiftDiagonals<T>{factor, side, static_cast<T>(a - h * h)}, count, 16 * side);
    backend.multiply({tall ? now : factor, tall ? factor : now, next, rows, side, x.cols, false, false, count});
    std::swap(now, next);
  }
  return 1 / scale * x.tape->variable({now, x.rows, x.cols});
}

/// Muon (Jordan et al., 2024): a hidden matrix steps along its orthogonalised momentum, scaled to the size of an Adam
/// step. Biases and narrow matrices use Adam.
template <Backend B>
class Muon {
 public:
  using T = B::Scalar;

  Muon(B& backend, const Parameters<B>& parameters)
      : adam_(backend, {&parameters}, {0.9, 0.99}, [](Matrix<T> weights) { return !is_hidden(weights); }),
        state_(backend) {
    for (const auto& entry : parameters.entries()) {
      all_.push_back(entry.matrix);
      if (!is_hidden(entry.matrix)) continue;
      const auto [data, rows, cols] = entry.matrix;
      hidden_[{rows, cols}].push_back(
          {entry.matrix, state_.add("optimiser." + entry.name + ".momentum", rows, cols).data});
    }
    state_.clear();
  }

  void minimise(const Var<B>& loss, double rate) {
    Tape<B>& tape = *loss.tape;
    variables_.clear();
    for (const Matrix<T>& weights : all_) variables_.push_back(tape.variable(weights));
    tape.backward(loss, variables_);
    adam_.set_rate(0, rate);
    adam_.follow_gradients(tape);
    for (const auto& [shape, alike] : hidden_) descend(tape, alike, rate);
  }

  void save(NamedTensors& tensors) const {
    adam_.save(tensors);
    state_.save(tensors);
  }

  void load(const NamedTensors& tensors, Size steps) {
    adam_.load(tensors, steps);
    state_.load(tensors);
  }

 private:
  struct Hidden {
    Matrix<T> weights;
    T* momentum;
  };

  static bool is_hidden(Matrix<T> weights) { return std::min(weights.rows, weights.cols) >= 16; }

  /// Matrices of one shape are orthogonalised together, since each is too small to share between threads.
  static void descend(Tape<B>& tape, const std::vector<Hidden>& alike, double rate) {
    constexpr double beta = 0.9, adam_size = 0.2, weight_decay = 0.05;
    const Size count = std::ssize(alike), rows = alike[0].weights.rows, cols = alike[0].weights.cols,
               size = rows * cols;
    const detail::AddScaled<T> carry{static_cast<T>(beta)};
    const Matrix<T> ahead = tape.matrix(count * rows, cols);
    for (Size i = 0; i < count; ++i) {
      const T* gradient = tape.gradient(tape.variable(alike[i].weights)).data;
      tape.backend().map(carry, size, alike[i].momentum, gradient, alike[i].momentum);
      tape.backend().map(carry, size, ahead.data + i * size, gradient, alike[i].momentum);
    }
    const T* directions = orthogonalise(tape.variable(ahead), count).data;
    const detail::Blend<T> move{static_cast<T>(1 - rate * weight_decay),
                                static_cast<T>(-rate * adam_size * std::sqrt(std::max(rows, cols)))};
    for (Size i = 0; i < count; ++i) {
      tape.backend().map(move, size, alike[i].weights.data, alike[i].weights.data, directions + i * size);
    }
  }

  Adam<B> adam_;
  Parameters<B> state_;
  std::vector<Matrix<T>> all_;
  std::map<std::pair<Size, Size>, std::vector<Hidden>> hidden_;  ///< By shape.
  std::vector<Var<B>> variables_;
};

}  // namespace mrc
