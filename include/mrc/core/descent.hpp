#pragma once

// What the Adam kernels of every back end take, and the formulas that they share.

#include <cmath>

#include "mrc/core/tensor.hpp"

namespace mrc {

/// What changes from step to step. It lives in the back end's memory, so that a recorded step can be replayed.
template <class T>
struct AdamClock {
  T rate = 0;
  T step_size = 0;        ///< rate / (1 - beta1^steps)
  T root_correction = 0;  ///< 1 / sqrt(1 - beta2^steps)
  Size steps = 0;
};

/// One Adam update of one matrix.
template <class T>
struct Descent {
  Matrix<T> weights;
  T* first_moment = nullptr;  ///< Null when beta1 is 0.
  T* second_moment = nullptr;
  T* idle_steps = nullptr;  ///< Per row: the steps without a gradient whose decay the second moment still owes.
  const AdamClock<T>* clock = nullptr;
  T beta1 = 0;
  T beta2 = 0;
};

namespace detail {

inline constexpr double adam_epsilon = 1e-8;

/// Adam for the weights of one row, on scalars or on vectors V. `decay` includes what the row's idle steps owe.
template <class V>
struct AdamRule {
  V decay, gain, step_size, root_correction, epsilon;

  template <class T>
  MRC_HOST_DEVICE MRC_INLINE AdamRule(const Descent<T>& descent, T idle_steps)
      : decay(idle_steps == 0 ? descent.beta2 : std::pow(descent.beta2, idle_steps + 1)),
        gain(1 - descent.beta2),
        step_size(descent.clock->step_size),
        root_correction(descent.clock->root_correction),
        epsilon(static_cast<T>(adam_epsilon)) {}

  /// `direction` is the first moment, or the gradient where there is none.
  MRC_HOST_DEVICE MRC_INLINE void apply(V& weight, V& second_moment, const V& gradient, const V& direction) const {
    using std::sqrt;
    second_moment = decay * second_moment + gain * gradient * gradient;
    weight = weight - step_size * direction / (sqrt(second_moment) * root_correction + epsilon);
  }
};

}  // namespace detail
}  // namespace mrc
