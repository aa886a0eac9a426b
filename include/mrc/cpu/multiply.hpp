#pragma once

#include <algorithm>

#include "mrc/cpu/machine.hpp"
#include "mrc/cpu/tile.hpp"

namespace mrc::detail {

template <class T>
Strided<T> left_of(const Product<T>& p, Size group) {
  return Strided<T>::dense(p.a + group / p.sharing * p.rows * p.depth, p.rows, p.depth, p.transpose_a);
}

template <class T>
Strided<T> right_of(const Product<T>& p, Size group) {
  return Strided<T>::dense(p.b + group * p.depth * p.cols, p.depth, p.cols, p.transpose_b);
}

/// An item is a block of rows against one panel.
template <class T>
void multiply_packed(Machine& machine, const Product<T>& p) {
  constexpr Size panel_depth = 256, tallest_block = 64 * tile_rows;
  const Size panels = ceil_div(p.cols, panel_cols);
  const Size wanted_blocks = std::max(ceil_div(p.rows, tallest_block), ceil_div(machine.threads(), panels * p.groups));
  const Size block_rows = round_up(ceil_div(p.rows, wanted_blocks), tile_rows);
  const Size blocks = ceil_div(p.rows, block_rows);
  machine.for_ranges_simd<T>(
      p.groups * blocks * panels, block_rows * (2 * p.depth + 8), panel_depth * panel_cols,
      [&]<class S>(S, Range items, T* panel) MRC_INLINE_LAMBDA {
        for (Size item = items.begin; item < items.end; ++item) {
          const Size group = item / (blocks * panels), row = item / panels % blocks * block_rows;
          const Size col = item % panels * panel_cols, cols = std::min(panel_cols, p.cols - col);
          for (Size k = 0; k == 0 || k < p.depth; k += panel_depth) {
            const Size depth = std::min(panel_depth, p.depth - k);
            const bool last = k + depth == p.depth;
            const Finish<T> finish{k > 0, last && p.bias != nullptr ? p.bias + col : nullptr, last && p.leaky};
            pack_panel<Pack<S>>(right_of(p, group).from(k, col), depth, cols, panel);
            multiply_panel<S>(left_of(p, group).from(row, k), std::min(block_rows, p.rows - row), depth, panel, cols,
                              finish, p.out + (group * p.rows + row) * p.cols + col, p.cols);
          }
        }
      });
}

inline constexpr Size streamed_depth = 8;

/// With few rows the product is bound by reading b, so b is read once, in the order in which it is stored.
/// An item is a strip of columns.
template <class T>
void multiply_streamed(Machine& machine, const Product<T>& p) {
  const Size strip_cols = round_up(ceil_div(p.cols, ceil_div(machine.threads(), p.groups)), widest_pack);
  const Size strips = ceil_div(p.cols, strip_cols);
  machine.for_ranges_simd<T>(
      p.groups * strips, p.depth * strip_cols, p.rows * strip_cols,
      [&]<class S>(S, Range items, T* sums) MRC_INLINE_LAMBDA {
        using P = Pack<S>;
        for (Size item = items.begin; item < items.end; ++item) {
          const Size group = item / strips, col = item % strips * strip_cols, cols = std::min(strip_cols, p.cols - col);
          const T* a = left_of(p, group).data;
          std::fill_n(sums, p.rows * strip_cols, T{0});
          for (Size k = 0; k < p.depth; k += streamed_depth) {
            const T* b = right_of(p, group).from(k, col).data;
            for (Size j = 0; j < cols; j += P::lanes) {
              P right[streamed_depth];
              MRC_UNROLL
              for (Size i = 0; i < streamed_depth; ++i) {
                __builtin_prefetch(b + (i + streamed_depth) * p.cols + j);
                right[i] = P::load(b + i * p.cols + j);
              }
              for (Size r = 0; r < p.rows; ++r) {
                P sum = P::load(sums + r * strip_cols + j);
                MRC_UNROLL
                for (Size i = 0; i < streamed_depth; ++i) sum.add_product(P(a[r * p.depth + k + i]), right[i]);
                sum.store(sums + r * strip_cols + j);
              }
            }
          }
          finish_rows<P>(sums, strip_cols, p.rows, cols, {false, p.bias != nullptr ? p.bias + col : nullptr, p.leaky},
                         p.out + group * p.rows * p.cols + col, p.cols);
        }
      });
}

template <class T>
void multiply(Machine& machine, const Product<T>& p) {
  if (p.groups * p.rows * p.cols == 0) return;
  constexpr Size most_streamed_rows = 16;
  const bool streamed = p.rows <= most_streamed_rows && !p.transpose_a && !p.transpose_b &&
                        p.depth % streamed_depth == 0 && p.cols % widest_pack == 0;
  streamed ? multiply_streamed(machine, p) : multiply_packed(machine, p);
}

}  // namespace mrc::detail
