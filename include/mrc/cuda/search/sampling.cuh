#pragma once

// What both farthest point kernels share. A point's gap is its squared distance to the nearest sample so far.

#include "mrc/cuda/search/spatial_index.cuh"

namespace mrc::detail::gpu {

struct Sampling {
  Points<float> points;
  Size count;
  Index start;
  Index* samples;
};

/// One cloud's sampling, as each thread of its block follows it.
class Sampler {
 public:
  // No distance is below these, so they stay as they are, and they rank last.
  static constexpr float not_finite = -1, taken = -2;

  __device__ Sampler(const Sampling& sampling, Size cloud)
      : view_(sampling.points, cloud),
        samples_(sampling.samples + cloud * sampling.count),
        rounds_(static_cast<Index>(min(sampling.count, view_.length()))),
        first_(sampling.start < view_.length() ? sampling.start : 0) {
    for (Size i = Size{rounds_} + thread_in_block(); i < sampling.count; i += blockDim.x) samples_[i] = no_index;
  }

  __device__ const CloudView& view() const { return view_; }
  __device__ Index rounds() const { return rounds_; }
  __device__ Index first() const { return first_; }
  __device__ IndexedPoint newest() const { return newest_; }

  __device__ void take(Index round, Index sample) {
    if (thread_in_block() == 0) samples_[round] = sample;
    newest_ = {view_[sample], sample};
  }

  __device__ float first_gap(IndexedPoint point) const {
    if (point.index == no_index || point.index >= view_.length()) return taken;
    return point.at.finite() ? infinity : not_finite;
  }

  __device__ float narrowed(float gap, IndexedPoint point) const {
    return point.index == newest_.index ? taken : fminf(gap, squared_distance(point.at, newest_.at));
  }

 private:
  CloudView view_;
  Index* samples_;
  Index rounds_, first_;
  IndexedPoint newest_{};
};

}  // namespace mrc::detail::gpu
