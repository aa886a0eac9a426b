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
  machine.for_shares<T>(count / block, 4, 0, [=](auto, Range blocks, T*) MRC_INLINE_LAMBDA {
    for (Size first = blocks.begin * block; first < blocks.end * block; first += block) {
      T values[block];
      for (Size i = 0; i < block; ++i) values[i] = function(inputs[first + i]...);
      for (Size i = 0; i < block; ++i) out[first + i] = values[i];
    }
  });
  for (Size i = count / block * block; i < count; ++i) out[i] = function(inputs[i]...);
}

template <class T>
void repeat(Machine& machine, Repetition shape, const T* in, T* out) {
  machine.for_shares<T>(
      shape.outer, shape.times * (shape.inner / 8 + 1), 0, [=]<class S>(S, Range range, T*) MRC_INLINE_LAMBDA {
        using P = Pack<S>;
        const Size length = shape.times * shape.inner;
        for (Size outer = range.begin; outer < range.end; ++outer) {
          if (shape.inner == 1) {
            for (Size j = 0; j < length; j += P::lanes) P(in[outer]).store(out + outer * length + j, length - j);
            continue;
          }
          for (Size at = outer * length; at < (outer + 1) * length; at += shape.inner) {
            for (Size j = 0; j < shape.inner; j += P::lanes) {
              P::load(in + outer * shape.inner + j, shape.inner - j).store(out + at + j, shape.inner - j);
            }
          }
        }
      });
}

/// An item is a strip of one output row.
template <class T>
void sum(Machine& machine, Repetition shape, const T* in, T* out) {
  constexpr Size strip_cols = 4 * widest_pack;
  const Size strips = ceil_div(shape.inner, strip_cols),
             cost = shape.times * (std::min(shape.inner, strip_cols) / 8 + 1);
  machine.for_shares<T>(shape.outer * strips, cost, 0, [=]<class S>(S, Range items, T*) MRC_INLINE_LAMBDA {
    using P = Pack<S>;
    for (Size item = items.begin; item < items.end; ++item) {
      const Size outer = strips == 1 ? item : item / strips, first = (item - outer * strips) * strip_cols;
      const T* rows = in + outer * shape.times * shape.inner;
      if (shape.inner == 1) {
        P total(0);
        for (Size j = 0; j < shape.times; j += P::lanes) total = total + P::load(rows + j, shape.times - j);
        out[outer] = total.total();
        continue;
      }
      for (Size j = first; j < std::min(first + strip_cols, shape.inner); j += P::lanes) {
        P total(0);
        for (Size time = 0; time < shape.times; ++time)
          total = total + P::load(rows + time * shape.inner + j, shape.inner - j);
        total.store(out + outer * shape.inner + j, shape.inner - j);
      }
    }
  });
}

template <class T>
void gather(Machine& machine, RowChoice choice, const T* in, T* out) {
  machine.for_shares<T>(
      choice.clouds, choice.count * (choice.cols / 8 + 2), 0, [=]<class S>(S, Range clouds, T*) MRC_INLINE_LAMBDA {
        using P = Pack<S>;
        for (Size cloud = clouds.begin; cloud < clouds.end; ++cloud) {
          for (Size i = cloud * choice.count; i < (cloud + 1) * choice.count; ++i) {
            const Size row = cloud * choice.size + choice.indices[i];
            for (Size j = 0; j < choice.cols; j += P::lanes) {
              const P values =
                  choice.indices[i] == no_index ? P(0) : P::load(in + row * choice.cols + j, choice.cols - j);
              values.store(out + i * choice.cols + j, choice.cols - j);
            }
          }
        }
      });
}

template <class T>
void scatter(Machine& machine, RowChoice choice, const T* in, T* out) {
  machine.for_shares<T>(
      choice.clouds, choice.count * (choice.cols / 8 + 4), 0, [=]<class S>(S, Range clouds, T*) MRC_INLINE_LAMBDA {
        for (Size cloud = clouds.begin; cloud < clouds.end; ++cloud) {
          T* rows = out + cloud * choice.size * choice.cols;
          std::fill_n(rows, choice.size * choice.cols, T{0});
          for (Size i = cloud * choice.count; i < (cloud + 1) * choice.count; ++i) {
            if (choice.indices[i] == no_index) continue;
            add_scaled_row<Pack<S>>(rows + choice.indices[i] * choice.cols, T{1}, in + i * choice.cols, choice.cols);
          }
        }
      });
}

}  // namespace mrc::detail
