#pragma once

// The register tile behind every matrix product: a few rows of the left matrix against a packed panel of the right.

#include <algorithm>

#include "mrc/core/product.hpp"
#include "mrc/cpu/pack.hpp"

namespace mrc::detail {

inline constexpr Size tile_rows = 6;
/// The columns of a packed panel. Narrower instruction sets take it in several tiles.
inline constexpr Size panel_cols = 64;

/// A matrix with any strides, so that transposing is free.
template <class T>
struct Strided {
  const T* data = nullptr;
  Size row_stride = 0;
  Size col_stride = 1;

  static Strided dense(const T* data, Size rows, Size cols, bool transposed) {
    return transposed ? Strided{data, 1, rows} : Strided{data, cols, 1};
  }
  Strided from(Size row, Size col) const {
    return {data + row * row_stride + col * col_stride, row_stride, col_stride};
  }
};

/// Copies depth x cols of `b` into rows of `panel_cols`, padded with zeros.
template <class P, class T>
MRC_INLINE void pack_panel(Strided<T> b, Size depth, Size cols, T* panel) {
  if (b.col_stride == 1) {
    for (Size k = 0; k < depth; ++k) {
      MRC_UNROLL
      for (Size j = 0; j < panel_cols; j += P::lanes) {
        (j < cols ? P::load(b.data + k * b.row_stride + j, cols - j) : P(0)).store(panel + k * panel_cols + j);
      }
    }
    return;
  }
  if (cols < panel_cols) std::fill_n(panel, depth * panel_cols, T{0});
  constexpr Size block = 16;  // Keeps both sides of a transposition in the first cache.
  for (Size first = 0; first < depth; first += block) {
    const Size last = std::min(first + block, depth);
    for (Size j = 0; j < cols; ++j) {
      for (Size k = first; k < last; ++k) panel[k * panel_cols + j] = b.data[k * b.row_stride + j * b.col_stride];
    }
  }
}

template <class P, int Vectors, class T>
MRC_INLINE void multiply_registers(Strided<T> a, Size rows, Size depth, const T* panel, T* sums) {
  P sum[tile_rows][Vectors];
  const T* row[tile_rows];
  MRC_UNROLL
  for (Size r = 0; r < tile_rows; ++r) {
    row[r] = a.data + std::min(r, rows - 1) * a.row_stride;  // A short tile repeats its last row.
    MRC_UNROLL
    for (int v = 0; v < Vectors; ++v) sum[r][v] = P(0);
  }
  for (Size k = 0; k < depth; ++k) {
    P right[Vectors];
    MRC_UNROLL
    for (int v = 0; v < Vectors; ++v) right[v] = P::load(panel + k * panel_cols + v * P::lanes);
    MRC_UNROLL
    for (Size r = 0; r < tile_rows; ++r) {
      const P left(row[r][k * a.col_stride]);
      MRC_UNROLL
      for (int v = 0; v < Vectors; ++v) sum[r][v].add_product(left, right[v]);
    }
  }
  MRC_UNROLL
  for (Size r = 0; r < tile_rows; ++r) {
    MRC_UNROLL
    for (int v = 0; v < Vectors; ++v) sum[r][v].store(sums + r * panel_cols + v * P::lanes);
  }
}

/// sums (tile_rows x panel_cols) = a (rows x depth) times the first `cols` columns of the panel.
template <class S, class T>
MRC_INLINE void multiply_tile(Strided<T> a, Size rows, Size depth, const T* panel, Size cols, T* sums) {
  if (cols <= S::lanes) return multiply_registers<Pack<S>, 1>(a, rows, depth, panel, sums);
  if (S::tile_vectors > 2 && cols <= 2 * S::lanes) return multiply_registers<Pack<S>, 2>(a, rows, depth, panel, sums);
  for (Size j = 0; j < cols; j += S::tile_vectors * S::lanes) {
    multiply_registers<Pack<S>, S::tile_vectors>(a, rows, depth, panel + j, sums + j);
  }
}

/// What happens to a sum on its way out.
template <class T>
struct Finish {
  bool accumulate = false;
  const T* bias = nullptr;
  bool leaky = false;
};

template <class P, class T>
MRC_INLINE void finish_rows(const T* sums, Size sums_stride, Size rows, Size cols, Finish<T> finish, T* out,
                            Size out_stride) {
  const P slope(finish.leaky ? static_cast<T>(leaky_slope) : T{1});
  const auto finish_column = [&](Size j, Size count) MRC_INLINE_LAMBDA {
    const P bias = finish.bias != nullptr ? P::load(finish.bias + j, count) : P(0);
    for (Size r = 0; r < rows; ++r) {
      P value = P::load(sums + r * sums_stride + j) + bias;
      if (finish.accumulate) value = value + P::load(out + r * out_stride + j, count);
      value.raise(value * slope);
      value.store(out + r * out_stride + j, count);
    }
  };
  Size j = 0;
  for (; j + P::lanes <= cols; j += P::lanes) finish_column(j, P::lanes);
  if (j < cols) finish_column(j, cols - j);
}

/// out (rows x cols) = a (rows x depth) times the panel.
template <class S, class T>
MRC_INLINE void multiply_panel(Strided<T> a, Size rows, Size depth, const T* panel, Size cols, Finish<T> finish, T* out,
                               Size out_stride) {
  alignas(64) T sums[tile_rows * panel_cols];
  for (Size row = 0; row < rows; row += tile_rows) {
    const Size count = std::min(tile_rows, rows - row);
    multiply_tile<S>(a.from(row, 0), count, depth, panel, cols, sums);
    finish_rows<Pack<S>>(sums, panel_cols, count, cols, finish, out + row * out_stride, out_stride);
  }
}

}  // namespace mrc::detail
