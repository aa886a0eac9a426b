#pragma once

// PointNet's forward pass up to the maximum over points. Clouds are cut into runs of 32 points, and a bounded number of
// runs goes through the layers at a time, so that scratch memory does not grow with the batch.

#include <algorithm>
#include <span>
#include <utility>

#include "mrc/cuda/dense/multiply.cuh"
#include "mrc/cuda/search/xyz.cuh"

namespace mrc::detail::gpu {

/// Consecutive runs of a batch, from `first`.
struct PointRuns {
  static constexpr Size length = 32;
  Points<float> points;
  Size first;

  MRC_HOST_DEVICE Size per_cloud() const { return ceil_div(points.size, length); }
  __device__ Size cloud(Size run) const { return (first + run) / per_cloud(); }
  __device__ Size first_point(Size run) const { return (first + run) % per_cloud() * length; }
};

/// A thread owns a point. One past its cloud's length is NaN through every layer, and so never wins.
struct PackPoint {
  PointRuns runs;
  Xyz* out;

  __device__ void operator()(Size i) const {
    const Size run = i / PointRuns::length;
    out[i] = CloudView(runs.points, runs.cloud(run))[runs.first_point(run) + i % PointRuns::length];
  }
};

/// A thread owns one channel of one run.
struct PoolRun {
  PointRuns runs;
  Size channels;
  const float* values;
  Rank* strongest;

  __device__ void operator()(Size i) const {
    const Size run = i / channels, channel = i % channels;
    float largest = -infinity;
    Size owner = no_index;
    MRC_CUDA_UNROLL
    for (Size point = 0; point < PointRuns::length; ++point) {
      const float value = values[(run * PointRuns::length + point) * channels + channel];
      if (value > largest) {
        largest = value;
        owner = point;
      }
    }
    if (owner == no_index) return;
    atomicMin(strongest + runs.cloud(run) * channels + channel, largest_first(largest, runs.first_point(run) + owner));
  }
};

struct WriteStrongest {
  const Rank* ranks;
  Index* out;

  __device__ void operator()(Size i) const { out[i] = ranks[i] == last_rank ? 0 : index_of(ranks[i]); }
};

inline void strongest_points(Machine& machine, const Points<float>& points, std::span<const PointLayer<float>> layers,
                             Index* strongest) {
  constexpr Size most_runs = 1024;
  PointRuns runs{points, 0};
  const Size total = points.clouds * runs.per_cloud(), channels = layers.back().outputs;
  Size widest = 3;
  for (const PointLayer<float>& layer : layers) widest = std::max(widest, layer.outputs);
  const Size capacity = std::min(total, most_runs) * PointRuns::length * widest;
  Scratch scratch = machine.scratch();
  auto* const ranks = scratch.take_filled<Rank>(points.clouds * channels, last_rank_byte);
  auto* values = scratch.take<float>(capacity);
  auto* spare = scratch.take<float>(capacity);

  for (; runs.first < total; runs.first += most_runs) {
    const Size count = std::min(most_runs, total - runs.first), rows = count * PointRuns::length;
    for_each(machine, PackPoint{runs, reinterpret_cast<Xyz*>(values)}, rows);
    for (const PointLayer<float>& layer : layers) {
      // Bias and activation keep the order of a channel's values, so the pooled layer leaves them out.
      const bool pooled = &layer == &layers.back();
      multiply(machine, {.a = values,
                         .b = layer.weights,
                         .out = spare,
                         .rows = rows,
                         .depth = layer.inputs,
                         .cols = layer.outputs,
                         .transpose_b = pooled,
                         .bias = pooled ? nullptr : layer.bias,
                         .leaky = !pooled});
      std::swap(values, spare);
    }
    for_each(machine, PoolRun{runs, channels, values, ranks}, count * channels);
  }
  for_each(machine, WriteStrongest{ranks, strongest}, points.clouds * channels);
}

}  // namespace mrc::detail::gpu
