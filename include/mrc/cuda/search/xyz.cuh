#pragma once

#include <cmath>

#include "mrc/core/distance.hpp"
#include "mrc/core/points.hpp"
#include "mrc/cuda/rank.cuh"

namespace mrc::detail::gpu {

struct Xyz {
  float x, y, z;

  __device__ bool finite() const { return fabsf(x) < infinity && fabsf(y) < infinity && fabsf(z) < infinity; }
};

/// NaN is at no distance from anything, so it stands in for a point that is not there.
__device__ inline Xyz nowhere() { return {not_a_number, not_a_number, not_a_number}; }

__device__ inline float squared_distance(Xyz a, Xyz b) { return squared_norm(a.x - b.x, a.y - b.y, a.z - b.z); }

/// One cloud of a batch, with its length read once.
class CloudView {
 public:
  __device__ CloudView(const Points<float>& points, Size cloud)
      : points_(points), cloud_(cloud), length_(points.length(cloud)) {}

  __device__ Size length() const { return length_; }

  __device__ Xyz operator[](Size point) const {
    if (point >= length_) return nowhere();
    return {points_(cloud_, point, 0), points_(cloud_, point, 1), points_(cloud_, point, 2)};
  }

 private:
  Points<float> points_;
  Size cloud_, length_;
};

}  // namespace mrc::detail::gpu
