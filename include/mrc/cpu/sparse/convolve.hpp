#pragma once

// On a surface most of a cell's neighbours are absent. So for a run of rows that fits the cache, each tap lists the
// pairs of rows that it joins, and only those are multiplied.

#include <algorithm>

#include "mrc/core/convolution.hpp"
#include "mrc/cpu/dense/tile.hpp"
#include "mrc/cpu/machine.hpp"

namespace mrc::detail {

inline constexpr Size run_rows = 192;

struct TapPairs {
  Index from[run_rows + tile_rows];
  Index to[run_rows + tile_rows];
  Size count = 0;

  MRC_INLINE TapPairs(const TapTable& table, Range rows, Size tap) {
    for (Size row = rows.begin; row < rows.end; ++row) {
      const Index source = table(row, tap);
      from[count] = source;
      to[count] = static_cast<Index>(row);
      count += source != no_index ? 1 : 0;
    }
  }

  /// Fills the last tile with copies of its last pair, which load and store the same sums.
  MRC_INLINE void pad() {
    std::fill_n(from + count, tile_rows, from[count - 1]);
    std::fill_n(to + count, tile_rows, to[count - 1]);
  }
};

/// Calls strip(vectors, first column) over a multiple of 16 columns.
template <class S, class Strip>
MRC_INLINE void for_strips(Size cols, const Strip& strip) {
  constexpr int vectors = S::lanes <= 4 ? 4 : 2;
  Size col = 0;
  for (; col + vectors * S::lanes <= cols; col += vectors * S::lanes)
    strip(std::integral_constant<int, vectors>{}, col);
  if constexpr (S::lanes == sparse_width_unit) {
    if (col < cols) strip(std::integral_constant<int, 1>{}, col);
  }
}

/// Adds one tap's products to a strip of the output, a tile of pairs at a time.
template <class P, int Vectors, class T>
MRC_INLINE void add_tap(const Convolution<T>& c, const TapPairs& pairs, const T* weights, T* out) {
  for (Size first = 0; first < pairs.count; first += tile_rows) {
    P sum[tile_rows][Vectors];
    const T* row[tile_rows];
    MRC_UNROLL
    for (Size r = 0; r < tile_rows; ++r) {
      row[r] = c.in + pairs.from[first + r] * c.inputs;
      MRC_UNROLL
      for (int v = 0; v < Vectors; ++v) sum[r][v] = P::load(out + pairs.to[first + r] * c.outputs + v * P::lanes);
    }
    for (Size k = 0; k < c.inputs; ++k) {
      P right[Vectors];
      MRC_UNROLL
      for (int v = 0; v < Vectors; ++v) right[v] = P::load(weights + k * c.outputs + v * P::lanes);
      MRC_UNROLL
      for (Size r = 0; r < tile_rows; ++r) {
        const P left(row[r][k]);
        MRC_UNROLL
        for (int v = 0; v < Vectors; ++v) sum[r][v].add_product(left, right[v]);
      }
    }
    MRC_UNROLL
    for (Size r = 0; r < tile_rows; ++r) {
      MRC_UNROLL
      for (int v = 0; v < Vectors; ++v) sum[r][v].store(out + pairs.to[first + r] * c.outputs + v * P::lanes);
    }
  }
}

template <class S, class T>
MRC_INLINE void convolve_run(const Convolution<T>& c, Range rows, T* out) {
  using P = Pack<S>;
  for (Size row = rows.begin; row < rows.end; ++row) {
    for (Size col = 0; col < c.outputs; col += P::lanes) {
      const P bias = c.bias != nullptr ? P::load(c.bias + col) : P(0);
      const P residual = c.residual != nullptr ? P::load(c.residual + row * c.outputs + col) : P(0);
      (bias + residual).store(out + row * c.outputs + col);
    }
  }
  for (Size tap = 0; tap < c.table.taps; ++tap) {
    TapPairs pairs(c.table, rows, tap);
    if (pairs.count == 0) continue;
    pairs.pad();
    for_strips<S>(c.outputs, [&](auto vectors, Size col) MRC_INLINE_LAMBDA {
      add_tap<P, decltype(vectors)::value>(c, pairs, c.weights + tap * c.inputs * c.outputs + col, out + col);
    });
  }
  if (!c.leaky) return;
  for (Size i = rows.begin * c.outputs; i < rows.end * c.outputs; i += P::lanes)
    activate(P::load(out + i), true).store(out + i);
}

template <class T>
void convolve(Machine& machine, const Convolution<T>& c, T* out) {
  const Size row_cycles = c.table.taps * c.inputs * c.outputs / 32;
  machine.for_ranges_simd<T>(
      ceil_div(c.table.rows, run_rows), run_rows * row_cycles, 0, [=]<class S>(S, Range runs, T*) MRC_INLINE_LAMBDA {
        for (Size run = runs.begin; run < runs.end; ++run)
          convolve_run<S>(c, {run * run_rows, std::min((run + 1) * run_rows, c.table.rows)}, out);
      });
}

/// Adds the pairs' outer products to a strip of one tap's weights, a few inputs at a time.
template <class P, int Vectors, class T>
MRC_INLINE void add_outer_products(const Convolution<T>& c, const TapPairs& pairs, const T* gradient, T* out) {
  constexpr Size height = P::lanes == sparse_width_unit ? 8 : 4;
  for (Size k = 0; k < c.inputs; k += height) {
    P sum[height][Vectors];
    MRC_UNROLL
    for (Size r = 0; r < height; ++r) {
      MRC_UNROLL
      for (int v = 0; v < Vectors; ++v) sum[r][v] = P::load(out + (k + r) * c.outputs + v * P::lanes);
    }
    for (Size pair = 0; pair < pairs.count; ++pair) {
      const T* const row = c.in + pairs.from[pair] * c.inputs + k;
      P right[Vectors];
      MRC_UNROLL
      for (int v = 0; v < Vectors; ++v) right[v] = P::load(gradient + pairs.to[pair] * c.outputs + v * P::lanes);
      MRC_UNROLL
      for (Size r = 0; r < height; ++r) {
        const P left(row[r]);
        MRC_UNROLL
        for (int v = 0; v < Vectors; ++v) sum[r][v].add_product(left, right[v]);
      }
    }
    MRC_UNROLL
    for (Size r = 0; r < height; ++r) {
      MRC_UNROLL
      for (int v = 0; v < Vectors; ++v) sum[r][v].store(out + (k + r) * c.outputs + v * P::lanes);
    }
  }
}

template <class S, class T>
MRC_INLINE void correlate_taps(const Convolution<T>& c, Range taps, const T* gradient, T* out) {
  const Size tap_size = c.inputs * c.outputs;
  std::fill_n(out + taps.begin * tap_size, taps.size() * tap_size, T{0});
  for (Size first = 0; first < c.table.rows; first += run_rows) {
    for (Size tap = taps.begin; tap < taps.end; ++tap) {
      const TapPairs pairs(c.table, {first, std::min(first + run_rows, c.table.rows)}, tap);
      for_strips<S>(c.outputs, [&](auto vectors, Size col) MRC_INLINE_LAMBDA {
        add_outer_products<Pack<S>, decltype(vectors)::value>(c, pairs, gradient + col, out + tap * tap_size + col);
      });
    }
  }
}

/// One task has all the rows of a tap, so the sums do not depend on the threads.
template <class T>
void correlate(Machine& machine, const Convolution<T>& c, const T* gradient, T* out) {
  machine.for_shares<T>(c.table.taps, c.table.rows * c.inputs * c.outputs / 32, 0,
                        [=]<class S>(S, Range taps, T*)
                            MRC_INLINE_LAMBDA { correlate_taps<S>(c, taps, gradient, out); });
}

}  // namespace mrc::detail
