#pragma once

#include "mrc/core/descent.hpp"
#include "mrc/cuda/dense/repetition.cuh"

namespace mrc::detail::gpu {

/// A block owns whole rows, because a row's idle steps are read by all of its `row_threads` threads and then reset.
template <int threads>
__global__ void __launch_bounds__(threads)
    descend_kernel(Descent<float> descent, const float* gradients, int row_threads) {
  const Size row = thread_in_grid() / row_threads, cols = descent.weights.cols;
  const int first_col = thread_in_block() % row_threads;
  const bool present = row < descent.weights.rows;
  const AdamRule<float> rule(descent, present ? descent.idle_steps[row] : 0.0F);
  __syncthreads();  // Everyone has read the idle steps.
  if (!present) return;
  if (first_col == 0) descent.idle_steps[row] = 0;
  for (Size i = row * cols + first_col; i < (row + 1) * cols; i += row_threads) {
    const float gradient = gradients[i];
    float direction = gradient, weight = descent.weights.data[i], second_moment = descent.second_moment[i];
    if (descent.first_moment != nullptr) {
      direction = descent.beta1 * descent.first_moment[i] + (1 - descent.beta1) * gradient;
      descent.first_moment[i] = direction;
    }
    rule.apply(weight, second_moment, gradient, direction);
    descent.weights.data[i] = weight;
    descent.second_moment[i] = second_moment;
  }
}

inline void descend(Machine& machine, const Descent<float>& descent, const float* gradient) {
  const int row_threads = power_of_two_for(descent.weights.cols, block_threads);
  const Grid grid{ceil_div(descent.weights.rows * row_threads, block_threads)};
  machine.launch(descend_kernel<block_threads>, grid, descent, gradient, row_threads);
}

}  // namespace mrc::detail::gpu
