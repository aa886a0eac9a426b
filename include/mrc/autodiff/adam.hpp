#pragma once

#include <cmath>
#include <initializer_list>
#include <vector>

#include "mrc/autodiff/elementwise.hpp"
#include "mrc/autodiff/parameters.hpp"

namespace mrc {

struct AdamBetas {
  double first = 0;  ///< At 0 there is no first moment, and products can update their weights during the backward pass.
  double second = 0.99;
};

namespace detail {

template <class T>
struct AdvanceClock {
  AdamClock<T>* clocks;
  AdamBetas betas;

  MRC_HOST_DEVICE void operator()(Size group) const {
    AdamClock<T>& clock = clocks[group];
    const auto steps = static_cast<double>(++clock.steps);
    clock.step_size = static_cast<T>(clock.rate / (1 - std::pow(betas.first, steps)));
    clock.root_correction = static_cast<T>(1 / std::sqrt(1 - std::pow(betas.second, steps)));
  }
};

}  // namespace detail

/// Adam (Kingma and Ba, 2015) on groups of parameters, each group with its own rate. The rates are 0 at first.
template <Backend B>
class Adam {
 public:
  using T = B::Scalar;

  /// `only`, if given, picks the matrices to optimise.
  Adam(B& backend, std::initializer_list<const Parameters<B>*> groups, AdamBetas betas = {},
       bool (*only)(Matrix<T>) = nullptr)
      : backend_(&backend), betas_(betas), state_(backend), clocks_(backend, std::ssize(groups)) {
    const AdamClock<T>* clock = clocks_.data();
    for (const Parameters<B>* group : groups) {
      for (const auto& entry : group->entries()) {
        const Matrix<T> weights = entry.matrix;
        if (only != nullptr && !only(weights)) continue;
        const auto add = [&](const char* what, Size cols) {
          return state_.add(detail::join("optimiser.", entry.name, what), weights.rows, cols).data;
        };
        descents_.push_back({weights, betas.first != 0 ? add(".first_moment", weights.cols) : nullptr,
                             add(".second_moment", weights.cols), add(".idle_steps", 1), clock,
                             static_cast<T>(betas.first), static_cast<T>(betas.second)});
      }
      ++clock;
    }
    variables_.resize(descents_.size());
    reset();
  }

  /// Forgets all steps taken, and the rates.
  void reset() {
    state_.clear();
    backend_->clear(clocks_.data(), clocks_.size());
  }

  void set_rate(Size group, double rate) {
    detail::require(group >= 0 && group < clocks_.size(), "Adam: there is no group ", group);
    const auto value = static_cast<T>(rate);
    backend_->upload(&value, 1, &clocks_.data()[group].rate);
  }

  /// One step down the gradient of `loss`.
  void minimise(const Var<B>& loss) {
    Tape<B>& tape = *loss.tape;
    const bool fuse = betas_.first == 0;
    advance();
    for (std::size_t i = 0; i < descents_.size(); ++i) {
      variables_[i] = tape.variable(descents_[i].weights);
      if (fuse) tape.offer(variables_[i], &descents_[i]);
    }
    tape.backward(loss, variables_);
    for (std::size_t i = 0; i < descents_.size(); ++i) {
      if (!fuse || tape.offer_stands(variables_[i])) backend_->descend(descents_[i], tape.gradient(variables_[i]).data);
      tape.offer(variables_[i], nullptr);
    }
  }

  /// One step down gradients that the tape already has.
  void follow_gradients(Tape<B>& tape) {
    advance();
    for (const Descent<T>& descent : descents_)
      backend_->descend(descent, tape.gradient(tape.variable(descent.weights)).data);
  }

  /// The steps taken. This waits for the back end.
  Size steps() const {
    Size steps = 0;
    backend_->download(&clocks_.data()->steps, 1, &steps);
    return steps;
  }

  void save(NamedTensors& tensors) const { state_.save(tensors); }

  /// Continues from a state saved after `steps` steps.
  void load(const NamedTensors& tensors, Size steps) {
    state_.load(tensors);
    for (Size group = 0; group < clocks_.size(); ++group) backend_->upload(&steps, 1, &clocks_.data()[group].steps);
  }

 private:
  void advance() { backend_->for_each(detail::AdvanceClock<T>{clocks_.data(), betas_}, clocks_.size()); }

  B* backend_;
  AdamBetas betas_;
  Parameters<B> state_;
  Buffer<AdamClock<T>> clocks_;
  std::vector<Descent<T>> descents_;
  std::vector<Var<B>> variables_;
};

}  // namespace mrc
