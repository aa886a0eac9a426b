#pragma once

// A product's backward pass and Adam update. Weights and second moments are read once and written once,
// and the weights' gradient exists only in registers.

#include "mrc/core/descent.hpp"
#include "mrc/cuda/dense/operands.cuh"
#include "mrc/cuda/machine.cuh"
#include "mrc/cuda/shared_memory.cuh"

namespace mrc::detail::gpu {

/// A warp's `lines` rows of one group's weights. A lane holds `held` columns of each at a time, so that many loads are
/// in flight and each value of the gradient serves several rows.
template <int lines, int held>
class WeightBand {
 public:
  static constexpr Size warp_rows = lines, block_rows = warp_rows * (block_threads / warp_lanes);
  static constexpr Size strip_cols = Size{held} * warp_lanes;

  __device__ WeightBand(const Product<float>& p, const Descent<float>& descent, Size group, Size first_k,
                        float* a_gradient)
      : p_(p),
        descent_(descent),
        a_(p.a + group / p.sharing * p.rows * p.depth + first_k),
        a_gradient_(a_gradient + group * p.rows * p.depth + first_k),
        first_row_(group * p.depth + first_k),
        present_(static_cast<int>(min(p.depth - first_k, Size{lines}))) {}

  __device__ void skip() const {
    if (lane_in_warp() >= present_) return;
    descent_.idle_steps[first_row_ + lane_in_warp()] += 1;
    for (Size row = 0; row < p_.rows; ++row) a_gradient_[row * p_.depth + lane_in_warp()] = 0;
  }

  /// Lane i keeps the idle steps of line i, and works out its decay for the others.
  __device__ void descend(const float* gradient) {
    const bool keeper = lane_in_warp() < present_;
    const AdamRule<float> own_rule(descent_, keeper ? descent_.idle_steps[first_row_ + lane_in_warp()] : 0.0F);
    for (Size first_col = 0; first_col < p_.cols; first_col += strip_cols) {
      load(first_col);
      for (Size row = 0; row < p_.rows; ++row) backpropagate(gradient + row * p_.cols, row, first_col);
      update(first_col, own_rule);
    }
    if (keeper) descent_.idle_steps[first_row_ + lane_in_warp()] = 0;
  }

 private:
  __device__ static Size column(Size first_col, Size j) { return first_col + j * warp_lanes + lane_in_warp(); }

  __device__ void load(Size first_col) {
    MRC_CUDA_UNROLL
    for (int line = 0; line < lines; ++line) {
      MRC_CUDA_UNROLL
      for (int j = 0; j < held; ++j) {
        const Size col = column(first_col, j), at = (first_row_ + line) * p_.cols + col;
        const bool inside = line < present_ && col < p_.cols;
        weights_[line][j] = inside ? descent_.weights.data[at] : 0;
        second_moments_[line][j] = inside ? descent_.second_moment[at] : 0;
        weight_gradients_[line][j] = 0;
      }
    }
  }

  /// Adds one row's share to the gradients of the weights and of a.
  __device__ void backpropagate(const float* gradient, Size row, Size first_col) {
    float gradients[held];
    MRC_CUDA_UNROLL
    for (int j = 0; j < held; ++j) gradients[j] = column(first_col, j) < p_.cols ? gradient[column(first_col, j)] : 0;
    float own_sum = 0;
    MRC_CUDA_UNROLL
    for (int line = 0; line < lines; ++line) {
      const float input = line < present_ ? a_[row * p_.depth + line] : 0;
      float sum = 0;
      MRC_CUDA_UNROLL
      for (int j = 0; j < held; ++j) {
        sum += weights_[line][j] * gradients[j];
        weight_gradients_[line][j] += input * gradients[j];
      }
      sum = warp_sum(sum);
      if (line == lane_in_warp()) own_sum = sum;
    }
    if (lane_in_warp() >= present_) return;
    float& total = a_gradient_[row * p_.depth + lane_in_warp()];
    total = first_col == 0 ? own_sum : total + own_sum;
  }

  __device__ void update(Size first_col, const AdamRule<float>& own_rule) {
    MRC_CUDA_UNROLL
    for (int line = 0; line < lines; ++line) {
      if (line >= present_) break;
      AdamRule<float> rule = own_rule;
      rule.decay = __shfl_sync(all_lanes, own_rule.decay, line);
      MRC_CUDA_UNROLL
      for (int j = 0; j < held; ++j) {
        const Size col = column(first_col, j), at = (first_row_ + line) * p_.cols + col;
        if (col >= p_.cols) break;
        rule.apply(weights_[line][j], second_moments_[line][j], weight_gradients_[line][j], weight_gradients_[line][j]);
        descent_.weights.data[at] = weights_[line][j];
        descent_.second_moment[at] = second_moments_[line][j];
      }
    }
  }

  const Product<float>& p_;
  const Descent<float>& descent_;
  const float* a_;
  float* a_gradient_;
  Size first_row_;
  int present_;  ///< How many of the lines the matrix has.
  float weights_[lines][held], second_moments_[lines][held], weight_gradients_[lines][held];
};

/// A block owns consecutive rows of one group's weights, and a warp a band of them.
template <class Band>
__global__ void __launch_bounds__(block_threads)
    descend_through_kernel(Product<float> p, Descent<float> descent, const float* gradients, float* a_gradient) {
  const Size blocks = ceil_div(p.depth, Band::block_rows), group = block_in_grid() / blocks;
  const Size first_k = block_in_grid() % blocks * Band::block_rows + warp_in_block() * Band::warp_rows;
  const float* const gradient = gradients + group * p.rows * p.cols;
  bool moved = false;
  for (Size i = thread_in_block(); i < p.rows * p.cols && !moved; i += block_threads) moved = gradient[i] != 0;
  const bool idle = __syncthreads_or(moved) == 0;
  if (first_k >= p.depth) return;
  Band band(p, descent, group, first_k, a_gradient);
  idle ? band.skip() : band.descend(gradient);
}

/// For one group of at most `most_rows` rows, whose weights are too few to fill the GPU in bands. A block owns one row
/// of the weights. Its warps first share the rows of the gradient, and then its threads share the columns.
template <int most_rows>
__global__ void __launch_bounds__(block_threads)
    descend_through_row_kernel(Product<float> p, Descent<float> descent, const float* gradients, float* a_gradient) {
  constexpr int warps = block_threads / warp_lanes;
  static_assert(warps <= most_rows);
  auto& sums = shared_memory<float[most_rows]>();
  const Size k = block_in_grid();
  float *const weights = descent.weights.data + k * p.cols, *const second_moments = descent.second_moment + k * p.cols;
  const float idle_steps = descent.idle_steps[k];
  const int rows = static_cast<int>(p.rows), slices = rows < warps ? warps / rows : 1;
  bool moved = false;
  for (int part = warp_in_block(); part < rows * slices; part += warps) {
    const float* const gradient = gradients + part / slices * p.cols;
    float sum = 0;
    MRC_CUDA_UNROLL_BY_8
    for (Size col = part % slices * warp_lanes + lane_in_warp(); col < p.cols; col += Size{slices} * warp_lanes) {
      sum += weights[col] * gradient[col];
      moved |= gradient[col] != 0;
    }
    sum = warp_sum(sum);
    if (lane_in_warp() == 0) sums[part] = sum;
  }
  const bool idle = __syncthreads_or(moved) == 0;  // The sums are in place, and the old weights have been read.
  if (const int row = thread_in_block(); row < rows) {
    float sum = 0;
    for (int slice = 0; slice < slices; ++slice) sum += sums[row * slices + slice];
    a_gradient[row * p.depth + k] = idle ? 0 : sum;
  }
  if (thread_in_block() == 0) descent.idle_steps[k] = idle ? idle_steps + 1 : 0;
  if (idle) return;
  const AdamRule<float> rule(descent, idle_steps);
  for (Size col = thread_in_block(); col < p.cols; col += block_threads) {
    float weight = weights[col], second_moment = second_moments[col], gradient = 0;
    MRC_CUDA_UNROLL_BY_8
    for (int row = 0; row < rows; ++row) gradient += p.a[row * p.depth + k] * gradients[row * p.cols + col];
    rule.apply(weight, second_moment, gradient, gradient);
    weights[col] = weight;
    second_moments[col] = second_moment;
  }
}

inline void descend_through(Machine& machine, const Product<float>& p, const Descent<float>& descent,
                            const float* gradient, float* a_gradient) {
  constexpr int most_rows = 32;
  if (p.groups == 1 && p.rows >= 1 && p.rows <= most_rows) {
    const Grid grid{p.depth, block_threads, sizeof(float[most_rows])};
    return machine.launch(descend_through_row_kernel<most_rows>, grid, p, descent, gradient, a_gradient);
  }
  using Band = WeightBand<4, 4>;
  const Grid grid{p.groups * ceil_div(p.depth, Band::block_rows)};
  machine.launch(descend_through_kernel<Band>, grid, p, descent, gradient, a_gradient);
}

}  // namespace mrc::detail::gpu
