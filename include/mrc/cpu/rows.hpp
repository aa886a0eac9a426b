#pragma once

// Kernels that move or add up values: elementwise maps, repeat and sum, gather and scatter.

#include <algorithm>

#include "mrc/core/product.hpp"
#include "mrc/cpu/machine.hpp"

namespace mrc::detail {

template <class T, class Function, class... Inputs>
void map(Machine& machine, Function function, Size count, T* out, const Inputs*... inputs) {
  // Whole blocks through a local array vectorise even at -O2, which will not emit aliasing checks or remainders.
  constexpr Size block = widest_pack;
  machine.for_ranges_simd<T>(count / block, 4, 0, [&](auto, Range blocks, T*) MRC_INLINE_LAMBDA {
    const Function local = function;
    for (Size first = blocks.begin * block; first < blocks.end * block; first += block) {
      T values[block];
      for (Size i = 0; i < block; ++i) values[i] = local(inputs[first + i]...);
      for (Size i = 0; i < block; ++i) out[first + i] = values[i];
    }
  });
  for (Size i = count / block * block; i < count; ++i) out[i] = function(inputs[i]...);
}

template <class T>
void repeat(Machine& machine, Repetition shape, const T* in, T* out) {
  machine.for_ranges(shape.outer, shape.times * (shape.inner / 4 + 2), [&](Range outers) {
    for (Size outer = outers.begin; outer < outers.end; ++outer) {
      for (Size time = 0; time < shape.times; ++time) {
        std::copy_n(in + outer * shape.inner, shape.inner, out + (outer * shape.times + time) * shape.inner);
      }
    }
  });
}

/// An item is a strip of one output row.
template <class T>
void sum(Machine& machine, Repetition shape, const T* in, T* out) {
  constexpr Size strip_cols = 128;
  const Size strips = ceil_div(shape.inner, strip_cols);
  machine.for_ranges_simd<T>(shape.outer * strips, shape.times * 16, 0,
                             [&]<class S>(S, Range items, T*) MRC_INLINE_LAMBDA {
                               for (Size item = items.begin; item < items.end; ++item) {
                                 const Size outer = item / strips, col = item % strips * strip_cols;
                                 const Size cols = std::min(strip_cols, shape.inner - col);
                                 const T* first = in + outer * shape.times * shape.inner + col;
                                 T sums[strip_cols] = {};
                                 for (Size time = 0; time < shape.times; ++time) {
                                   add_scaled_row<Pack<S>>(sums, T{1}, first + time * shape.inner, cols);
                                 }
                                 std::copy_n(sums, cols, out + outer * shape.inner + col);
                               }
                             });
}

template <class T>
void gather(Machine& machine, const RowChoice& choice, const T* in, T* out) {
  machine.for_ranges(choice.clouds, choice.count * (choice.cols + 4), [&](Range clouds) {
    for (Size cloud = clouds.begin; cloud < clouds.end; ++cloud) {
      for (Size i = cloud * choice.count; i < (cloud + 1) * choice.count; ++i) {
        const Size row = cloud * choice.size + choice.indices[i];
        for (Size j = 0; j < choice.cols; ++j) {
          out[i * choice.cols + j] = choice.indices[i] == no_index ? 0 : in[row * choice.cols + j];
        }
      }
    }
  });
}

template <class T>
void scatter(Machine& machine, const RowChoice& choice, const T* in, T* out) {
  machine.for_ranges(choice.clouds, choice.count * (choice.cols + 4), [&](Range clouds) {
    for (Size cloud = clouds.begin; cloud < clouds.end; ++cloud) {
      T* rows = out + cloud * choice.size * choice.cols;
      std::fill_n(rows, choice.size * choice.cols, T{0});
      for (Size i = cloud * choice.count; i < (cloud + 1) * choice.count; ++i) {
        if (choice.indices[i] == no_index) continue;
        for (Size j = 0; j < choice.cols; ++j) rows[choice.indices[i] * choice.cols + j] += in[i * choice.cols + j];
      }
    }
  });
}

}  // namespace mrc::detail
