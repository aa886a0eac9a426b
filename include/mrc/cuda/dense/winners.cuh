#pragma once

// Behind a maximum over points, each channel of the last layer touches one point. These are that layer's products.
// An entry is one channel of one cloud.

#include "mrc/cuda/dense/row_choice.cuh"

namespace mrc::detail::gpu {

struct WinnerList {
  Size clouds, channels, size;
  const Index* strongest;
  Index* rows;
  Index* row_of;

  /// An entry's winner, numbered through the whole batch.
  __device__ Size point(Size entry) const { return entry / channels * size + strongest[entry]; }
};

/// A thread owns an entry.
struct ListEveryWinner {
  WinnerList list;

  __device__ void operator()(Size entry) const {
    list.rows[entry] = static_cast<Index>(list.point(entry));
    list.row_of[entry] = static_cast<Index>(entry);
  }
};

/// Lists a point once for each channel that it won, so the count is known without asking the device.
inline void list_every_winner(Machine& machine, const WinnerList& list) {
  for_each(machine, ListEveryWinner{list}, list.clouds * list.channels);
}

/// A thread owns an entry.
struct MarkWinner {
  WinnerList list;
  Marks marks;

  __device__ void operator()(Size entry) const { marks.mark(list.point(entry)); }
};

/// A thread owns an entry. Entries with the same winner write the same row, hence the atomic.
struct ListMarkedWinner {
  WinnerList list;
  Marks marks;

  __device__ void operator()(Size entry) const {
    const Index row = marks.between(0, list.point(entry));
    atomicExch(list.rows + row, static_cast<Index>(list.point(entry)));
    list.row_of[entry] = row;
  }
};

/// Lists each winning point once, in ascending order, and waits to read the count.
inline Size list_distinct_winners(Machine& machine, const WinnerList& list) {
  Scratch scratch = machine.scratch();
  const Marks marks(scratch, list.clouds * list.size);
  for_each(machine, MarkWinner{list, marks}, list.clouds * list.channels);
  marks.tally(machine);
  for_each(machine, ListMarkedWinner{list, marks}, list.clouds * list.channels);
  return marks.download_total(machine);
}

/// A warp owns an entry.
struct WinnerFeature {
  Winners winners;
  StoredRows activations, weights;
  float* features;

  __device__ void operator()(Size entry) const {
    const Size row = winners.row_of[entry], channel = entry % winners.channels;
    float sum = 0;
    for (Size col = lane_in_warp(); col < winners.width; col += warp_lanes)
      sum += activations(row, col) * weights(channel, col);
    sum = warp_sum(sum);
    if (lane_in_warp() == 0) features[entry] = sum;
  }
};

inline void winner_features(Machine& machine, const Winners& w, const float* activations, const float* weights,
                            float* features) {
  for_each_warp(machine, WinnerFeature{w, {activations, w.width}, {weights, w.width}, features}, w.clouds * w.channels);
}

struct ScaledWeights {
  const float* features;
  StoredRows weights;
  Size channels;

  __device__ float operator()(Size entry, Size col) const { return features[entry] * weights(entry % channels, col); }
};

inline void winner_activations(Machine& machine, const Winners& w, const float* features, const float* weights,
                               float* activations) {
  const RowChoice choice{.indices = w.row_of, .count = w.clouds * w.channels, .size = w.rows, .cols = w.width};
  scatter_from(machine, choice, ScaledWeights{features, {weights, w.width}, w.channels}, activations);
}

/// A thread owns a weight.
struct WinnerWeight {
  Winners winners;
  const float* features;
  StoredRows activations;
  float* weights;

  __device__ void operator()(Size i) const {
    float sum = 0;
    MRC_CUDA_UNROLL_BY_8
    for (Size cloud = 0; cloud < winners.clouds; ++cloud) {
      const Size entry = cloud * winners.channels + i / winners.width;
      sum += features[entry] * activations(winners.row_of[entry], i % winners.width);
    }
    weights[i] = sum;
  }
};

inline void winner_weights(Machine& machine, const Winners& w, const float* features, const float* activations,
                           float* weights) {
  for_each(machine, WinnerWeight{w, features, {activations, w.width}, weights}, w.channels * w.width);
}

}  // namespace mrc::detail::gpu
