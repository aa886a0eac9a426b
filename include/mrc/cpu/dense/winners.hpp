#pragma once

// Behind a maximum over points, each channel of the last layer touches one point. These are that layer's products.

#include <algorithm>

#include "mrc/core/product.hpp"
#include "mrc/cpu/machine.hpp"

namespace mrc::detail {

/// Lists each winning point once, however many channels it won.
inline Size list_winners(Machine& machine, Size clouds, Size channels, Size size, const Index* strongest, Index* rows,
                         Index* row_of) {
  auto* const listed_at = machine.shared().reserve<Index>(size);
  Index listed = 0;
  for (Size cloud = 0; cloud < clouds; ++cloud) {
    std::fill_n(listed_at, size, no_index);
    for (Size i = cloud * channels; i < (cloud + 1) * channels; ++i) {
      Index& row = listed_at[strongest[i]];
      if (row == no_index) {
        row = listed++;
        rows[row] = static_cast<Index>(cloud * size + strongest[i]);
      }
      row_of[i] = row;
    }
  }
  return listed;
}

template <class T>
void winner_features(Machine& machine, const Winners& w, const T* activations, const T* weights, T* features) {
  machine.for_ranges_simd<T>(w.clouds * w.channels, w.width / 4, 0, [&]<class S>(S, Range items, T*) MRC_INLINE_LAMBDA {
    for (Size i = items.begin; i < items.end; ++i) {
      features[i] = dot<Pack<S>>(activations + w.row_of[i] * w.width, weights + i % w.channels * w.width, w.width);
    }
  });
}

template <class T>
void winner_activations(Machine& machine, const Winners& w, const T* features, const T* weights, T* activations) {
  machine.for_ranges(w.rows, w.width / 4,
                     [&](Range rows) { std::fill_n(activations + rows.begin * w.width, rows.size() * w.width, T{0}); });
  machine.for_ranges_simd<T>(w.clouds, w.channels * w.width / 4, 0,
                             [&]<class S>(S, Range clouds, T*) MRC_INLINE_LAMBDA {
                               for (Size i = clouds.begin * w.channels; i < clouds.end * w.channels; ++i) {
                                 add_scaled_row<Pack<S>>(activations + w.row_of[i] * w.width, features[i],
                                                         weights + i % w.channels * w.width, w.width);
                               }
                             });
}

template <class T>
void winner_weights(Machine& machine, const Winners& w, const T* features, const T* activations, T* weights) {
  machine.for_ranges_simd<T>(
      w.channels, w.clouds * w.width / 4, 0, [&]<class S>(S, Range channels, T*) MRC_INLINE_LAMBDA {
        for (Size channel = channels.begin; channel < channels.end; ++channel) {
          T* row = weights + channel * w.width;
          std::fill_n(row, w.width, T{0});
          for (Size i = channel; i < w.clouds * w.channels; i += w.channels) {
            add_scaled_row<Pack<S>>(row, features[i], activations + w.row_of[i] * w.width, w.width);
          }
        }
      });
}

}  // namespace mrc::detail
