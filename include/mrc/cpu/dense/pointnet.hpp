#pragma once

// PointNet's forward pass. A block of points goes through every layer while it is in cache, and the widest layer's
// values go straight into a maximum: no activation reaches main memory.

#include <algorithm>
#include <limits>
#include <span>

#include "mrc/core/points.hpp"
#include "mrc/cpu/dense/tile.hpp"
#include "mrc/cpu/machine.hpp"

namespace mrc::detail {

inline constexpr Size block_points = 16 * tile_rows;

template <class T>
Size packed_size(const PointLayer<T>& layer) {
  return layer.inputs * round_up(layer.outputs, panel_cols);
}

/// Packs each layer's panels one after another.
template <class T>
void pack_layers(Machine& machine, std::span<const PointLayer<T>> layers, T* packed) {
  for (const PointLayer<T>& layer : layers) {
    const auto weights = Strided<T>::dense(layer.weights, layer.inputs, layer.outputs, &layer == &layers.back());
    machine.for_ranges_simd<T>(
        ceil_div(layer.outputs, panel_cols), layer.inputs * panel_cols, 0,
        [&]<class S>(S, Range panels, T*) MRC_INLINE_LAMBDA {
          for (Size col = panels.begin * panel_cols; col < panels.end * panel_cols; col += panel_cols) {
            pack_panel<S>(weights.from(0, col), layer.inputs, std::min(panel_cols, layer.outputs - col),
                          packed + col * layer.inputs);
          }
        });
    packed += packed_size(layer);
  }
}

/// Writes, for a panel's channels, the largest value over `rows` points numbered from `first`, and whose it is.
/// Bias and activation keep the order of a channel's values, so they are left out.
template <class S, class T>
MRC_INLINE void pool_panel(Strided<T> a, Size rows, Size depth, const T* panel, Size first, T* largest, T* owners) {
  using P = Pack<S>;
  constexpr Size strip = 2 * P::lanes;  // Two maxima at once do not wait for each other.
  alignas(64) T sums[block_points * panel_cols];
  multiply_panel<S>(a, rows, depth, panel, panel_cols, {}, sums, panel_cols);
  for (Size j = 0; j < panel_cols; j += strip) {
    const P lowest(-std::numeric_limits<T>::infinity()), nobody(index_to_lane<T>(0));
    P best[2] = {lowest, lowest}, owner[2] = {nobody, nobody};
    for (Size row = 0; row < rows; ++row) {
      MRC_UNROLL
      for (Size i = 0; i < 2; ++i) {
        const P value = P::load(sums + row * panel_cols + j + i * P::lanes);
        owner[i].replace_if_less(best[i], value, P(index_to_lane<T>(first + row)));
        best[i].raise(value);
      }
    }
    MRC_UNROLL
    for (Size i = 0; i < 2; ++i) {
      best[i].store(largest + j + i * P::lanes);
      owner[i].store(owners + j + i * P::lanes);
    }
  }
}

template <class T>
void strongest_points(Machine& machine, const Points<T>& points, std::span<const PointLayer<T>> layers,
                      Index* strongest) {
  Size packed_total = 0, widest = 0;
  for (const PointLayer<T>& layer : layers) {
    packed_total += packed_size(layer);
    widest = std::max(widest, layer.inputs);
  }
  const Size channels = layers.back().outputs, padded = round_up(channels, panel_cols);
  const Size blocks = ceil_div(points.size, block_points), items = points.clouds * blocks;
  T* const packed = machine.shared().reserve<T>(packed_total + 2 * items * padded);
  T* const largest = packed + packed_total;
  T* const owners = largest + items * padded;
  pack_layers(machine, layers, packed);

  const Size stride = round_up(widest, widest_pack) + widest_pack;  // The extra line spreads rows over cache sets.
  machine.for_ranges_simd<T>(items, block_points * packed_total / 32, 2 * block_points * stride,
                             [&]<class S>(S, Range range, T* scratch) MRC_INLINE_LAMBDA {
                               for (Size item = range.begin; item < range.end; ++item) {
                                 const Size cloud = item / blocks, first = item % blocks * block_points;
                                 const Size rows = std::min(block_points, points.length(cloud) - first);
                                 if (rows <= 0) continue;
                                 const Strided<T> xyz{points.data + cloud * points.cloud_stride, points.point_stride,
                                                      points.axis_stride};
                                 Strided<T> input = xyz.from(first, 0);
                                 const T* panels = packed;
                                 for (std::size_t depth = 0; depth + 1 < layers.size(); ++depth) {
                                   const PointLayer<T>& layer = layers[depth];
                                   T* output = scratch + depth % 2 * block_points * stride;
                                   for (Size col = 0; col < layer.outputs; col += panel_cols) {
                                     multiply_panel<S>(input, rows, layer.inputs, panels + col * layer.inputs,
                                                       std::min(panel_cols, layer.outputs - col),
                                                       {false, layer.bias + col, true}, output + col, stride);
                                   }
                                   input = {output, stride, 1};
                                   panels += packed_size(layer);
                                 }
                                 const Size depth = layers.back().inputs;
                                 for (Size col = 0; col < channels; col += panel_cols) {
                                   pool_panel<S>(input, rows, depth, panels + col * depth, first,
                                                 largest + item * padded + col, owners + item * padded + col);
                                 }
                               }
                             });

  machine.for_ranges(points.clouds, blocks * channels, [&](Range clouds) {
    for (Size cloud = clouds.begin; cloud < clouds.end; ++cloud) {
      const Size used = ceil_div(points.length(cloud), block_points), first = cloud * blocks * padded;
      for (Size channel = 0; channel < channels; ++channel) {
        Size best = first + channel;
        for (Size at = best + padded; at < first + used * padded; at += padded)
          best = largest[best] < largest[at] ? at : best;
        strongest[cloud * channels + channel] = used > 0 ? lane_to_index(owners[best]) : 0;
      }
    }
  });
}

}  // namespace mrc::detail
