#pragma once

#include <cmath>
#include <string>

#include "mrc/autodiff/rowwise.hpp"
#include "mrc/layers/dense.hpp"

namespace mrc {

/// Two dense layers with leaky ReLU between them.
template <Backend B>
struct Perceptron {
  Dense<B> hidden, output;

  Perceptron(Parameters<B>& parameters, const std::string& name, Size inputs, Size width, Size outputs)
      : hidden(parameters, name + ".hidden", inputs, width),
        output(parameters, name + ".output", width, outputs, Activation::none) {}

  Var<B> operator()(Var<B> x) const { return output(hidden(x)); }
};

/// A transformer block: the tokens of each cloud attend to each other, then each passes through a perceptron.
template <Backend B>
class AttentionBlock {
 public:
  using T = B::Scalar;

  AttentionBlock(Parameters<B>& parameters, const std::string& name, Size width, Size heads)
      : heads_(heads),
        queries_(parameters.add(name + ".queries", width, width, initial_bound(width))),
        keys_(parameters.add(name + ".keys", width, width, initial_bound(width))),
        values_(parameters.add(name + ".values", width, width, initial_bound(width))),
        output_(parameters.add(name + ".output", width, width, initial_bound(width))),
        perceptron_(parameters, name + ".perceptron", width, 2 * width, width) {}

  /// `tokens` holds cloud after cloud. `distances`, between the tokens of each cloud, make some heads look nearby.
  Var<B> operator()(Var<B> tokens, Size clouds, Matrix<T> distances = {}) const {
    Tape<B>& tape = *tokens.tape;
    const Size rows = tokens.rows, head_width = tokens.cols / heads_, groups = heads_ * clouds;
    const Var<B> x = normalise_rows(tokens);
    // A cloud's heads stay together, and so with the thread that has its tokens in cache.
    const auto by_head = [&](Var<B> weights) {
      return interleave(reshape(matmul(x, weights), rows * heads_, head_width), rows / clouds, clouds);
    };

    const Var<B> queries = by_head(1 / std::sqrt(head_width) * tape.variable(queries_));
    const Var<B> scores = matmul(queries, by_head(tape.variable(keys_)), {.transpose_b = true, .groups = groups});
    const Var<B> shares = softmax_rows(scores, distances, clouds);
    const Var<B> heard = matmul(shares, by_head(tape.variable(values_)), {.groups = groups});
    tokens = tokens + matmul(reshape(interleave(heard, heads_, clouds), rows, tokens.cols), tape.variable(output_));
    return tokens + perceptron_(normalise_rows(tokens));
  }

 private:
  Size heads_;
  Matrix<T> queries_, keys_, values_, output_;
  Perceptron<B> perceptron_;
};

}  // namespace mrc
