#pragma once

// Kernels whose items are independent, so that a functor says all there is to say.

#include "mrc/cuda/machine.cuh"
#include "mrc/cuda/warp.cuh"

namespace mrc::detail::gpu {

/// A run of `lanes` consecutive threads owns an item.
template <int lanes, class Function>
__global__ void __launch_bounds__(block_threads) for_each_kernel(Function function, Size count) {
  const Size item = thread_in_grid() / lanes;
  if (item < count) function(item);
}

template <class Function>
void for_each(Machine& machine, const Function& function, Size count) {
  machine.launch(for_each_kernel<1, Function>, {ceil_div(count, block_threads)}, function, count);
}

/// All lanes of a warp call `function` with the same item.
template <class Function>
void for_each_warp(Machine& machine, const Function& function, Size count) {
  machine.launch(for_each_kernel<warp_lanes, Function>, {ceil_div(count * warp_lanes, block_threads)}, function, count);
}

/// A thread owns an element.
template <class Function, class... Inputs>
__global__ void __launch_bounds__(block_threads)
    map_kernel(Function function, Size count, float* out, const Inputs*... inputs) {
  const Size i = thread_in_grid();
  if (i < count) out[i] = function(inputs[i]...);
}

template <class Function, class... Inputs>
void map(Machine& machine, const Function& function, Size count, float* out, const Inputs*... inputs) {
  machine.launch(map_kernel<Function, Inputs...>, {ceil_div(count, block_threads)}, function, count, out, inputs...);
}

}  // namespace mrc::detail::gpu
