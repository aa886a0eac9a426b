#pragma once

#include <algorithm>

#include "mrc/core/descent.hpp"
#include "mrc/core/product.hpp"
#include "mrc/cpu/machine.hpp"

namespace mrc::detail {

/// Adam on one row of weights. `gradient_at(column, count)` gives the gradient, which need not be in memory.
template <class P, class T, class Gradient>
MRC_INLINE void descend_row(const Descent<T>& descent, Size row, const Gradient& gradient_at) {
  constexpr Size prefetch_distance = 512;
  const Size cols = descent.weights.cols;
  T* const weights = descent.weights.data + row * cols;
  T* const seconds = descent.second_moment + row * cols;
  T* const firsts = descent.first_moment != nullptr ? descent.first_moment + row * cols : nullptr;
  const T beta1 = descent.beta1;
  const AdamRule<P> rule(descent, descent.idle_steps[row]);
  descent.idle_steps[row] = 0;
  const auto update = [&](Size j, Size count) MRC_INLINE_LAMBDA {
    __builtin_prefetch(weights + j + prefetch_distance);
    __builtin_prefetch(seconds + j + prefetch_distance);
    const P gradient = gradient_at(j, count);
    P direction = gradient, weight = P::load(weights + j, count), second = P::load(seconds + j, count);
    if (firsts != nullptr) {
      direction = P(beta1) * P::load(firsts + j, count) + P(1 - beta1) * gradient;
      direction.store(firsts + j, count);
    }
    rule.apply(weight, second, gradient, direction);
    weight.store(weights + j, count);
    second.store(seconds + j, count);
  };
  Size j = 0;
  for (; j + P::lanes <= cols; j += P::lanes) update(j, P::lanes);
  if (j < cols) update(j, cols - j);
}

template <class T>
void descend(Machine& machine, const Descent<T>& descent, const T* gradient) {
  const Size cols = descent.weights.cols;
  machine.for_ranges_simd<T>(descent.weights.rows, cols + 20, 0, [&]<class S>(S, Range rows, T*) MRC_INLINE_LAMBDA {
    for (Size row = rows.begin; row < rows.end; ++row) {
      descend_row<Pack<S>>(descent, row, [&](Size j, Size count) MRC_INLINE_LAMBDA {
        return Pack<S>::load(gradient + row * cols + j, count);
      });
    }
  });
}

/// An item is a row of weights. It is read from memory once, for the input's gradient, and updated while in cache.
template <class T>
void descend_through(Machine& machine, const Product<T>& p, const Descent<T>& descent, const T* gradient,
                     T* a_gradient) {
  machine.for_ranges_simd<T>(p.groups * p.depth, p.cols * (1 + p.rows / 4), 0,
                             [&]<class S>(S, Range items, T*) MRC_INLINE_LAMBDA {
                               using P = Pack<S>;
                               const Size rows = p.rows, depth = p.depth, cols = p.cols;
                               for (Size group = items.begin / depth; group * depth < items.end; ++group) {
                                 const T* a = p.a + group / p.sharing * rows * depth;
                                 const T* g = gradient + group * rows * cols;
                                 T* out = a_gradient + group * rows * depth;
                                 const bool idle = std::all_of(g, g + rows * cols, [](T value) { return value == 0; });
                                 const Size last = std::min(items.end - group * depth, depth);
                                 for (Size k = std::max<Size>(items.begin - group * depth, 0); k < last; ++k) {
                                   const Size row = group * depth + k;
                                   for (Size r = 0; r < rows; ++r)
                                     out[r * depth + k] = idle ? 0 : dot<P>(p.b + row * cols, g + r * cols, cols);
                                   if (idle) {
                                     ++descent.idle_steps[row];
                                     continue;
                                   }
                                   descend_row<P>(descent, row, [&](Size j, Size count) MRC_INLINE_LAMBDA {
                                     P sum(0);
                                     for (Size r = 0; r < rows; ++r)
                                       sum.add_product(P(a[r * depth + k]), P::load(g + r * cols + j, count));
                                     return sum;
                                   });
                                 }
                               }
                             });
}

}  // namespace mrc::detail
