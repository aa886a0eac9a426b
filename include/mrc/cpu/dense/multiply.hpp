#pragma once

#include <algorithm>

#include "mrc/cpu/dense/rows.hpp"
#include "mrc/cpu/dense/tile.hpp"

namespace mrc::detail {

inline constexpr Size panel_depth = 256;

template <class T>
Strided<T> left_of(const Product<T>& p, Size group) {
  return Strided<T>::dense(p.a + group / p.sharing * p.rows * p.depth, p.rows, p.depth, p.transpose_a);
}

template <class T>
Strided<T> right_of(const Product<T>& p, Size group) {
  return Strided<T>::dense(p.b + group * p.depth * p.cols, p.depth, p.cols, p.transpose_b);
}

/// A block of rows against one panel.
template <class S, class T>
MRC_INLINE void multiply_block(const Product<T>& p, Size group, Range rows, Size col, T* panel) {
  const Size cols = std::min(panel_cols, p.cols - col);
  for (Size k = 0; k == 0 || k < p.depth; k += panel_depth) {
    const Size depth = std::min(panel_depth, p.depth - k);
    const Finish<T> finish{k > 0, k == 0 && p.bias != nullptr ? p.bias + col : nullptr,
                           k + depth == p.depth && p.leaky};
    pack_panel<S>(right_of(p, group).from(k, col), depth, cols, panel);
    multiply_panel<S>(left_of(p, group).from(rows.begin, k), rows.size(), depth, panel, cols, finish,
                      p.out + (group * p.rows + rows.begin) * p.cols + col, p.cols);
  }
}

/// An item is a block of rows against one panel. Threads divide the rows before the panels, as other kernels do.
template <class T>
void multiply_packed(Machine& machine, const Product<T>& p) {
  constexpr Size tallest_block = 64 * tile_rows, shortest_block = 4 * tile_rows;
  const Size panels = ceil_div(p.cols, panel_cols);
  const Size sharers = std::min(ceil_div(machine.threads(), p.groups), ceil_div(p.rows, shortest_block));
  const Size blocks = round_up(ceil_div(p.rows, tallest_block), sharers), tiles = ceil_div(p.rows, tile_rows);
  const auto first_row = [&](Size block) { return std::min(tiles * block / blocks * tile_rows, p.rows); };
  machine.for_shares<T>(p.groups * blocks * panels, p.rows / blocks * (2 * p.depth + 8), panel_depth * panel_cols,
                        [&]<class S>(S, Range items, T* panel) MRC_INLINE_LAMBDA {
                          for (Size item = items.begin; item < items.end; ++item) {
                            const Size block = item / panels % blocks;
                            multiply_block<S>(p, item / (blocks * panels), {first_row(block), first_row(block + 1)},
                                              item % panels * panel_cols, panel);
                          }
                        });
}

inline constexpr Size depth_parts = 4;

/// A weight's gradient is a small matrix summed over many rows. Each thread sums the rows that it has in cache.
template <class T>
void multiply_in_parts(Machine& machine, const Product<T>& p) {
  Product<T> parts = p;
  parts.groups = depth_parts;
  parts.depth = p.depth / depth_parts;
  parts.out = machine.shared().reserve<T>(depth_parts * p.rows * p.cols);
  multiply_packed(machine, parts);
  sum(machine, {1, depth_parts, p.rows * p.cols}, parts.out, p.out);
}

inline constexpr Size streamed_depth = 8;

/// With few rows the product is bound by reading b, so b is read once, in the order in which it is stored.
/// An item is a strip of columns.
template <class T>
void multiply_streamed(Machine& machine, const Product<T>& p) {
  const Size strip_cols = round_up(ceil_div(p.cols, ceil_div(machine.threads(), p.groups)), widest_pack);
  const Size strips = ceil_div(p.cols, strip_cols);
  machine.for_shares<T>(p.groups * strips, p.depth * strip_cols, p.rows * strip_cols,
                        [&]<class S>(S, Range items, T* sums) MRC_INLINE_LAMBDA {
                          using P = Pack<S>;
                          for (Size item = items.begin; item < items.end; ++item) {
                            const Size group = item / strips, col = item % strips * strip_cols,
                                       cols = std::min(strip_cols, p.cols - col);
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
                                  for (Size i = 0; i < streamed_depth; ++i)
                                    sum.add_product(P(a[r * p.depth + k + i]), right[i]);
                                  sum.store(sums + r * strip_cols + j);
                                }
                              }
                            }
                            for (Size r = 0; r < p.rows; ++r) {
                              for (Size j = 0; j < cols; j += P::lanes) {
                                const P bias = p.bias != nullptr ? P::load(p.bias + col + j) : P(0);
                                activate(P::load(sums + r * strip_cols + j) + bias, p.leaky)
                                    .store(p.out + (group * p.rows + r) * p.cols + col + j);
                              }
                            }
                          }
                        });
}

template <class T>
void multiply(Machine& machine, const Product<T>& p) {
  if (p.groups * p.rows * p.cols == 0) return;
  constexpr Size most_streamed_rows = 16;
  const bool streamed = p.rows <= most_streamed_rows && !p.transpose_a && !p.transpose_b &&
                        p.depth % streamed_depth == 0 && p.cols % widest_pack == 0;
  if (streamed) return multiply_streamed(machine, p);
  constexpr Size most_outputs_per_term = 64;  // With more, adding up the parts costs more than they save.
  const bool long_sum = p.transpose_a && !p.transpose_b && p.groups == 1 && p.bias == nullptr && !p.leaky &&
                        p.depth >= 2 * panel_depth && p.depth % depth_parts == 0 &&
                        p.rows * p.cols <= most_outputs_per_term * p.depth;
  if (long_sum) return multiply_in_parts(machine, p);
  multiply_packed(machine, p);
}

}  // namespace mrc::detail
