#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "mrc/autodiff/adam.hpp"
#include "mrc/autodiff/matmul.hpp"

namespace mrc {

/// x with its singular values all brought near 1, by Newton-Schulz steps with the coefficients of Jordan et al. (2024).
template <Backend B>
Var<B> orthogonalise(Var<B> x) {
  const bool tall = x.rows > x.cols;
  x = scale_parts(x, reciprocal(row_norms(reshape(x, 1, x.size()))));
  for (int step = 0; step < 5; ++step) {
    const Var<B> gram = matmul(x, x, {tall, !tall});
    const Var<B> polynomial = add_scaled(matmul(gram, gram), -4.7750 / 2.0315, gram);
    x = add_scaled(3.4445 * x, 2.0315, tall ? matmul(x, polynomial) : matmul(polynomial, x));
  }
  return x;
}

/// Muon (Jordan et al., 2024): a hidden matrix steps along its orthogonalised momentum, scaled to the size of an Adam
/// step. Biases and narrow matrices use Adam.
template <Backend B>
class Muon {
 public:
  using T = typename B::Scalar;

  Muon(B& backend, const Parameters<B>& parameters)
      : adam_(backend, {&parameters}, {0.9, 0.99}, [](Matrix<T> weights) { return !is_hidden(weights); }),
        state_(backend) {
    for (const auto& entry : parameters.entries()) {
      all_.push_back(entry.matrix);
      if (!is_hidden(entry.matrix)) continue;
      hidden_.push_back(
          {entry.matrix, state_.add("optimiser." + entry.name + ".momentum", entry.matrix.rows, entry.matrix.cols)});
    }
    state_.clear();
  }

  void minimise(const Var<B>& loss, double rate) {
    constexpr double beta = 0.9, adam_size = 0.2, weight_decay = 0.05;
    Tape<B>& tape = *loss.tape;
    variables_.clear();
    for (const Matrix<T>& weights : all_) variables_.push_back(tape.variable(weights));
    tape.backward(loss, variables_);
    adam_.set_rate(0, rate);
    adam_.follow_gradients(tape);
    for (const auto& [weights, momentum] : hidden_) {
      const Var<B> gradient = tape.gradient(tape.variable(weights));
      const Var<B> velocity = add_scaled(gradient, beta, tape.variable(momentum));
      const Var<B> direction = orthogonalise(add_scaled(gradient, beta, velocity));
      const double step = rate * adam_size * std::sqrt(std::max(weights.rows, weights.cols));
      assign(momentum, velocity);
      assign(weights, add_scaled((1 - rate * weight_decay) * tape.variable(weights), -step, direction));
    }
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
    Matrix<T> weights, momentum;
  };

  static bool is_hidden(Matrix<T> weights) { return std::min(weights.rows, weights.cols) >= 16; }

  Adam<B> adam_;
  Parameters<B> state_;
  std::vector<Matrix<T>> all_;
  std::vector<Hidden> hidden_;
  std::vector<Var<B>> variables_;
};

}  // namespace mrc
