#pragma once

// What the sparse kernels of every back end take.

#include "mrc/core/config.hpp"

namespace mrc {

/// A sparse convolution's widths are multiples of this, so that no kernel has a remainder to handle.
inline constexpr Size sparse_width_unit = 16;

/// For each of `rows` outputs and each of its `taps`, the input row that it reads, or `no_index`.
struct TapTable {
  const Index* sources = nullptr;  ///< rows x taps. If null there is one tap, and each row reads its own.
  Size rows = 0;
  Size taps = 1;

  MRC_HOST_DEVICE Index operator()(Size row, Size tap) const {
    return sources != nullptr ? sources[row * taps + tap] : static_cast<Index>(row);
  }
};

/// out[row] = residual[row] + bias + the sum over taps of in[table(row, tap)] weights[tap], then optionally leaky ReLU.
template <class T>
struct Convolution {
  TapTable table;
  const T* in = nullptr;
  Size inputs = 0;
  Size outputs = 0;
  const T* weights = nullptr;   ///< taps x inputs x outputs
  const T* bias = nullptr;      ///< Optional.
  const T* residual = nullptr;  ///< Optional.
  bool leaky = false;
};

}  // namespace mrc
