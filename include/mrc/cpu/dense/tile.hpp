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

/// The lanes of a and b in turn, from lane `First` of each. nvcc cannot expand a pack here, so they are spelled out.
template <int First, class P>
MRC_INLINE P zip(const P& a, const P& b) {
  constexpr int i = First, j = First + P::lanes;
  P zipped;
  if constexpr (P::lanes == 2) {
    zipped.v = __builtin_shufflevector(a.v, b.v, i, j);
  } else if constexpr (P::lanes == 4) {
    zipped.v = __builtin_shufflevector(a.v, b.v, i, j, i + 1, j + 1);
  } else if constexpr (P::lanes == 8) {
    zipped.v = __builtin_shufflevector(a.v, b.v, i, j, i + 1, j + 1, i + 2, j + 2, i + 3, j + 3);
  } else {
    zipped.v = __builtin_shufflevector(a.v, b.v, i, j, i + 1, j + 1, i + 2, j + 2, i + 3, j + 3, i + 4, j + 4, i + 5,
                                       j + 5, i + 6, j + 6, i + 7, j + 7);
  }
  return zipped;
}

/// Transposes a square of registers, by as many perfect shuffles as a lane's number has bits.
template <class P>
MRC_INLINE void transpose(P (&square)[P::lanes]) {
  constexpr Size half = P::lanes / 2;
  for (Size round = 1; round < P::lanes; round *= 2) {
    P shuffled[P::lanes];
    MRC_UNROLL
    for (Size i = 0; i < half; ++i) {
      shuffled[2 * i] = zip<0>(square[i], square[i + half]);
      shuffled[2 * i + 1] = zip<half>(square[i], square[i + half]);
    }
    MRC_UNROLL
    for (Size i = 0; i < P::lanes; ++i) square[i] = shuffled[i];
  }
}

template <class P, class T>
MRC_INLINE void pack_rows(Strided<T> b, Size depth, Size cols, T* panel) {
  for (Size k = 0; k < depth; ++k) {
    MRC_UNROLL
    for (Size j = 0; j < panel_cols; j += P::lanes) {
      (j < cols ? P::load(b.data + k * b.row_stride + j, cols - j) : P(0)).store(panel + k * panel_cols + j);
    }
  }
}

template <class P, class T>
MRC_INLINE void pack_columns(Strided<T> b, Size depth, Size cols, T* panel) {
  const Size whole_depth = depth / P::lanes * P::lanes, whole_cols = cols / P::lanes * P::lanes;
  for (Size j = 0; j < whole_cols; j += P::lanes) {
    for (Size k = 0; k < whole_depth; k += P::lanes) {
      P square[P::lanes];
      MRC_UNROLL
      for (Size i = 0; i < P::lanes; ++i) square[i] = P::load(b.data + (j + i) * b.col_stride + k);
      transpose(square);
      MRC_UNROLL
      for (Size i = 0; i < P::lanes; ++i) square[i].store(panel + (k + i) * panel_cols + j);
    }
  }
  for (Size k = 0; k < depth; ++k) {
    for (Size j = whole_cols; j < panel_cols; j += P::lanes) P(0).store(panel + k * panel_cols + j);
    for (Size j = k < whole_depth ? whole_cols : 0; j < cols; ++j)
      panel[k * panel_cols + j] = b.data[j * b.col_stride + k];
  }
}

/// Copies depth x cols of `b`, one of whose strides is 1, into rows of `panel_cols`, padded with zeros.
template <class S, class T>
MRC_INLINE void pack_panel(Strided<T> b, Size depth, Size cols, T* panel) {
  call_apart<S>([=](S) MRC_INLINE_LAMBDA {
    b.col_stride == 1 ? pack_rows<Pack<S>>(b, depth, cols, panel) : pack_columns<Pack<S>>(b, depth, cols, panel);
  });
}

/// What a sum starts from, and what happens to it on its way out.
template <class T>
struct Finish {
  bool accumulate = false;  ///< Start from the output,
  const T* bias = nullptr;  ///< or else from this, or else from zero.
  bool leaky = false;
};

template <class P>
MRC_INLINE P activate(const P& sum, bool leaky) {
  P value = sum;
  value.raise(sum * P(static_cast<P::T>(leaky ? leaky_slope : 1)));
  return value;
}

/// Up to `tile_rows` rows of a, against `Vectors` registers of the panel. A lone register may have fewer `cols`
/// than lanes. The bias is not null.
template <class P, int Vectors, class T>
MRC_INLINE void multiply_registers(Strided<T> a, Size rows, Size depth, const T* panel, Size cols, Finish<T> finish,
                                   T* out, Size out_stride) {
  const Size lanes = Vectors > 1 ? P::lanes : cols;
  P sum[tile_rows][Vectors];
  const T* row[tile_rows];
  MRC_UNROLL
  for (Size r = 0; r < tile_rows; ++r) {
    const Size kept = std::min(r, rows - 1);  // A short tile repeats its last row.
    const T* start = finish.accumulate ? out + kept * out_stride : finish.bias;
    row[r] = a.data + kept * a.row_stride;
    MRC_UNROLL
    for (int v = 0; v < Vectors; ++v) {
      __builtin_prefetch(out + kept * out_stride + v * P::lanes, 1);
      sum[r][v] = P::load(start + v * P::lanes, lanes);
    }
  }
  for (Size k = 0; k < depth; ++k) {
    __builtin_prefetch(a.data + k * a.col_stride + widest_pack);  // If a is transposed, later tiles need this line.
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
    T* const to = out + std::min(r, rows - 1) * out_stride;
    MRC_UNROLL
    for (int v = 0; v < Vectors; ++v) activate(sum[r][v], finish.leaky).store(to + v * P::lanes, lanes);
  }
}

/// out (rows x cols) = a (rows x depth) times the panel.
template <class S, class T>
MRC_INLINE void multiply_panel(Strided<T> a, Size rows, Size depth, const T* panel, Size cols, Finish<T> finish, T* out,
                               Size out_stride) {
  alignas(64) static constexpr T zeros[panel_cols]{};
  const T* const bias = finish.bias != nullptr ? finish.bias : zeros;
  call_apart<S>([=](S) MRC_INLINE_LAMBDA {
    Size j = 0;
    const auto strips = [&]<int Vectors>(std::integral_constant<int, Vectors>, Size narrowest) MRC_INLINE_LAMBDA {
      for (; j + narrowest <= cols; j += Vectors * S::lanes) {
        for (Size row = 0; row < rows; row += tile_rows) {
          multiply_registers<Pack<S>, Vectors>(a.from(row, 0), rows - row, depth, panel + j, cols - j,
                                               {finish.accumulate, bias + j, finish.leaky}, out + row * out_stride + j,
                                               out_stride);
        }
      }
    };
    if constexpr (S::tile_vectors > 2)
      strips(std::integral_constant<int, S::tile_vectors>{}, S::tile_vectors * S::lanes);
    strips(std::integral_constant<int, 2>{}, 2 * S::lanes);
    strips(std::integral_constant<int, 1>{}, 1);
  });
}

}  // namespace mrc::detail
