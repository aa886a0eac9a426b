#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "mrc/autodiff/adam.hpp"
#include "mrc/autodiff/matmul.hpp"

namespace mrc {

/// The mean of the cross-entropy between log odds and labels of 0 or 1.
template <Backend B>
Var<B> cross_entropy(Var<B> logits, Var<B> labels) {
  return mean(softplus(logits) - logits * labels);
}

/// Logistic regression with a ridge penalty.
class LogisticFit {
 public:
  void add(std::span<const float> inputs, bool label) {
    inputs_.append_range(inputs);
    labels_.push_back(label ? 1 : 0);
  }

  /// One row: a weight for each input, then the bias.
  template <Backend B>
  Tensor solve(B& backend, double ridge) const {
    using T = B::Scalar;
    detail::require(!labels_.empty(), "LogisticFit: there are no examples");
    const Size rows = std::ssize(labels_), cols = std::ssize(inputs_) / rows;
    std::vector<double> means(cols), variances(cols, 1e-6);
    for (Size i = 0; i < rows * cols; ++i) means[i % cols] += inputs_[i] / static_cast<double>(rows);
    for (Size i = 0; i < rows * cols; ++i)
      variances[i % cols] += std::pow(inputs_[i] - means[i % cols], 2) / static_cast<double>(rows);
    std::vector<T> standard(rows * cols);
    for (Size i = 0; i < rows * cols; ++i)
      standard[i] = (inputs_[i] - means[i % cols]) / std::sqrt(variances[i % cols]);
    const Buffer<T> x = to_backend(backend, standard),
                    y = to_backend(backend, std::vector<T>(labels_.begin(), labels_.end()));

    Parameters<B> parameters(backend);
    const Matrix<T> weights = parameters.add("weights", cols, 1), bias = parameters.add("bias", 1, 1);
    parameters.clear();
    Adam<B> adam(backend, {&parameters}, {0.9, 0.99});
    Tape<B> tape(backend);
    for (const double rate : {0.1, 0.03, 0.01}) {
      adam.set_rate(0, rate);
      backend.replay(100, [&] {
        tape.reset();
        const Var<B> w = tape.variable(weights),
                     logits = matmul(tape.variable({x.data(), rows, cols}), w, {}, tape.variable(bias));
        adam.minimise(cross_entropy(logits, tape.variable({y.data(), rows, 1})) + ridge * sum_blocks(square(w), cols));
      });
    }

    const std::vector<T> fitted = to_host(backend, weights.data, cols);
    Tensor model{1, cols + 1, std::vector<float>(cols + 1, to_host(backend, bias.data, 1)[0])};
    for (Size j = 0; j < cols; ++j) {
      model.values[j] = fitted[j] / std::sqrt(variances[j]);
      model.values[cols] -= model.values[j] * means[j];
    }
    return model;
  }

 private:
  std::vector<float> inputs_, labels_;
};

}  // namespace mrc
