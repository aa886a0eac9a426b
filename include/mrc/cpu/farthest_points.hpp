#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "mrc/cpu/knn.hpp"

namespace mrc::detail {

/// Samples one cloud. `scratch` holds, for each pack of points, their x, y, z and squared gap to the samples so far.
template <class P, class T>
MRC_INLINE void sample_cloud(const Points<T>& points, Size cloud, Size count, Size start, T* scratch, Index* out) {
  // No distance is below these, so they stay as they are, and they rank last.
  constexpr T not_finite = -1, taken = -2;
  constexpr Size record = 4 * P::lanes;
  const Size length = points.length(cloud), packs = ceil_div(length, P::lanes);
  const auto field = [&](Size point, Size which) -> T& {
    return scratch[point / P::lanes * record + which * P::lanes + point % P::lanes];
  };
  for (Size i = 0; i < packs * P::lanes; ++i) {
    bool finite = true;
    for (int axis = 0; axis < 3; ++axis) {
      field(i, axis) = i < length ? points(cloud, i, axis) : 0;
      finite = finite && std::isfinite(field(i, axis));
    }
    field(i, 3) = i >= length ? taken : finite ? std::numeric_limits<T>::infinity() : not_finite;
  }

  std::fill_n(out, count, no_index);
  Size chosen = start < length ? start : 0;
  for (Size sample = 0; sample < std::min(count, length); ++sample) {
    out[sample] = static_cast<Index>(chosen);
    field(chosen, 3) = taken;
    const auto newest = PointPack<P>::broadcast(points, cloud, chosen);
    P widest(taken);
    for (T* at = scratch; at < scratch + packs * record; at += record) {
      P gap = P::load(at + 3 * P::lanes);
      gap.lower(newest.squared_distance({P::load(at), P::load(at + P::lanes), P::load(at + 2 * P::lanes)}));
      gap.store(at + 3 * P::lanes);
      widest.raise(gap);
    }
    // Looking for the owner afterwards is cheaper than carrying indices through the loop above.
    T lanes[P::lanes];
    widest.store(lanes);
    const P largest(*std::max_element(lanes, lanes + P::lanes));
    for (Size pack = 0; pack < packs; ++pack) {
      const int lane = std::countr_one(less_bits(P::load(scratch + pack * record + 3 * P::lanes), largest));
      chosen = pack * P::lanes + lane;
      if (lane < P::lanes) break;
    }
  }
}

template <class T>
void farthest_points(Machine& machine, const Points<T>& points, Size count, Index start, Index* out) {
  const Size scratch_size = 4 * round_up(points.size, widest_pack);
  machine.for_ranges_simd<T>(points.clouds, count * points.size / 4, scratch_size,
                             [&]<class S>(S, Range clouds, T* scratch) MRC_INLINE_LAMBDA {
                               for (Size cloud = clouds.begin; cloud < clouds.end; ++cloud) {
                                 sample_cloud<Pack<S>>(points, cloud, count, start, scratch, out + cloud * count);
                               }
                             });
}

}  // namespace mrc::detail
