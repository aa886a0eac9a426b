#pragma once

// Reverse-mode differentiation. An op computes its result at once and records a rule that hands the result's gradient
// to its inputs. Rules are written with ops, so a gradient is on the tape too and can be differentiated again.

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <new>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "mrc/autodiff/scalar_functions.hpp"
#include "mrc/core/arena.hpp"
#include "mrc/core/backend.hpp"

namespace mrc {

template <Backend B>
class Tape;

/// A matrix on a tape, valid until the tape is reset.
template <Backend B>
struct Var : Matrix<typename B::Scalar> {
  Tape<B>* tape = nullptr;
  Size id = -1;

  B& backend() const { return tape->backend(); }
};

template <Backend B>
class Tape {
 public:
  using T = B::Scalar;

  explicit Tape(B& backend) : backend_(&backend), arena_(backend) {}
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;

  B& backend() const { return *backend_; }

  /// Forgets everything but keeps the memory, so repeating a computation allocates nothing.
  void reset() {
    nodes_.clear();
    leaves_.clear();
    arena_.reset();
  }

  /// Uninitialised memory that lasts until the next reset.
  template <class U>
  U* take(Size count) {
    return arena_.template take<U>(count);
  }
  Matrix<T> matrix(Size rows, Size cols) { return {take<T>(rows * cols), rows, cols}; }

  /// A value with no history, such as an input or a weight. The same matrix always gives the same variable.
  MRC_NOINLINE Var<B> variable(Matrix<T> value) {
    for (const Var<B>& leaf : leaves_) {
      if (leaf.data == value.data && leaf.rows == value.rows && leaf.cols == value.cols) return leaf;
    }
    return leaves_.emplace_back(append(value).result);
  }

  Var<B> upload(const T* host, Size rows, Size cols) {
    const Matrix<T> value = matrix(rows, cols);
    backend_->upload(host, value.size(), value.data);
    return variable(value);
  }

  Var<B> filled(Size rows, Size cols, T with) {
    const Matrix<T> value = matrix(rows, cols);
    backend_->map(detail::Constant<T>{with}, value.size(), value.data);
    return variable(value);
  }

  /// Adds an op's result. `rule(gradient, result)` calls `give` for each input, and captures only by value.
  template <class Rule>
  Var<B> record(Matrix<T> value, std::initializer_list<Var<B>> inputs, Rule rule) {
    static_assert(std::is_trivially_copyable_v<Rule> && sizeof(Rule) <= sizeof(Node::captures));
    Node& node = append(value, inputs);
    new (node.captures) Rule(rule);
    node.rule = [](const std::byte* captures, Var<B> gradient, Var<B> result) {
      (*std::launder(reinterpret_cast<const Rule*>(captures)))(gradient, result);
    };
    return node.result;
  }

  /// The same for an op on one input, whose gradient `rule(gradient, result)` returns.
  template <class Rule>
  Var<B> record_unary(Var<B> x, Matrix<T> value, Rule rule) {
    return record(value, {x}, [this, id = x.id, rule](Var<B> g, Var<B> y) { accumulate(id, rule(g, y)); });
  }

  /// For rules: adds `compute()` to an input's gradient, or skips the work if nobody wants that gradient.
  template <class Compute>
  void give(const Var<B>& input, const Compute& compute) {
    if (input.tape != nullptr && nodes_[input.id].wanted) accumulate(input.id, compute());
  }

  /// Differentiates the sum of `output` with respect to `wanted`; `gradient` then has the results.
  void backward(const Var<B>& output, std::span<const Var<B>> wanted) {
    for (Node& node : nodes_) {
      node.wanted = false;
      node.gradient.reset();
    }
    for (const Var<B>& variable : wanted) nodes_[variable.id].wanted = true;
    for (Node& node : nodes_) node.wanted = node.wanted || has_wanted_input(node);
    const Var<B> ones = filled(output.rows, output.cols, 1);
    nodes_[output.id].gradient = ones;
    for (Size id = output.id; id >= 0; --id) {
      if (!has_wanted_input(nodes_[id])) continue;
      const Node node = nodes_[id];  // A copy, because the rule appends to the tape.
      if (node.gradient) node.rule(node.captures, *node.gradient, node.result);
    }
  }

  Var<B> gradient(const Var<B>& variable) {
    const std::optional<Var<B>> found = nodes_[variable.id].gradient;
    return found ? *found : filled(variable.rows, variable.cols, 0);
  }

  /// An optimiser may offer a weight's update to the op that uses it, which can then apply it during `backward`
  /// without storing the gradient. `take_offer` returns null if there is none, or if other ops need the old weights.
  void offer(const Var<B>& weights, const Descent<T>* descent) { nodes_[weights.id].offer = descent; }
  const Descent<T>* take_offer(const Var<B>& weights) {
    Node& node = nodes_[weights.id];
    return node.uses == 1 ? std::exchange(node.offer, nullptr) : nullptr;
  }
  bool offer_stands(const Var<B>& weights) const { return nodes_[weights.id].offer != nullptr; }

 private:
  static constexpr std::size_t most_inputs = 4;

  struct Node {
    Var<B> result;
    std::array<Size, most_inputs> inputs{};
    int input_count = 0;
    int uses = 0;
    void (*rule)(const std::byte*, Var<B>, Var<B>) = nullptr;
    alignas(std::max_align_t) std::byte captures[256]{};  // Held here because std::function would allocate.
    bool wanted = false;
    std::optional<Var<B>> gradient;
    const Descent<T>* offer = nullptr;
  };

  MRC_NOINLINE Node& append(Matrix<T> value, std::initializer_list<Var<B>> inputs = {}) {
    detail::require(inputs.size() <= most_inputs, "record: too many inputs: ", inputs.size());
    Node& node = nodes_.emplace_back();
    node.result = {value, this, std::ssize(nodes_) - 1};
    for (const Var<B>& input : inputs) {
      if (input.tape == nullptr) continue;  // An optional input that is absent.
      detail::require(input.tape == this && input.id < node.result.id, "record: an input is not on this tape");
      node.inputs[node.input_count++] = input.id;
      ++nodes_[input.id].uses;
    }
    return node;
  }

  MRC_NOINLINE void accumulate(Size id, const Var<B>& share) {
    const std::optional<Var<B>> so_far = nodes_[id].gradient;
    const Var<B> total = so_far ? *so_far + share : share;  // Adding appends to the tape, which may move its nodes.
    nodes_[id].gradient = total;
  }

  bool has_wanted_input(const Node& node) const {
    return std::any_of(node.inputs.begin(), node.inputs.begin() + node.input_count,
                       [this](Size input) { return nodes_[input].wanted; });
  }

  B* backend_;
  Arena<B> arena_;
  std::vector<Node> nodes_;
  std::vector<Var<B>> leaves_;
};

/// As `Tape::upload`, whatever the back end's scalar.
template <Backend B>
Var<B> upload_floats(Tape<B>& tape, const float* host, Size rows, Size cols) {
  if constexpr (std::is_same_v<typename B::Scalar, float>) {
    return tape.upload(host, rows, cols);
  } else {
    return tape.upload(std::vector<typename B::Scalar>(host, host + rows * cols).data(), rows, cols);
  }
}

/// A variable's values on the host. This waits for the back end.
template <Backend B>
std::vector<typename B::Scalar> to_host(const Var<B>& x) {
  return to_host(x.backend(), x.data, x.size());
}

}  // namespace mrc
