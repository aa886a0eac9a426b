#pragma once

// Exhaustive search with one query in each lane. References are met in order and must be strictly nearer to get in,
// so ties go to the lower index and a NaN never enters.

#include <algorithm>
#include <limits>

#include "mrc/core/distance.hpp"
#include "mrc/core/points.hpp"
#include "mrc/cpu/machine.hpp"

namespace mrc::detail {

template <class P>
struct PointPack {
  P x, y, z;

  template <class T>
  MRC_INLINE static PointPack broadcast(const Points<T>& points, Size cloud, Size point) {
    return {P(points(cloud, point, 0)), P(points(cloud, point, 1)), P(points(cloud, point, 2))};
  }

  /// Consecutive points from `first`; lanes past the cloud's length hold NaN.
  template <class T>
  MRC_INLINE static PointPack load(const Points<T>& points, Size cloud, Size first) {
    const Size count = points.length(cloud) - first;
    T axes[3][P::lanes];
    for (int axis = 0; axis < 3; ++axis) {
      for (Size i = 0; i < P::lanes; ++i) {
        axes[axis][i] = i < count ? points(cloud, first + i, axis) : std::numeric_limits<T>::quiet_NaN();
      }
    }
    return {P::load(axes[0]), P::load(axes[1]), P::load(axes[2])};
  }

  MRC_INLINE P squared_distance(const PointPack& other) const {
    return squared_norm(x - other.x, y - other.y, z - other.z);
  }
};

/// Fills `distances` and `owners` (k x lanes each, nearest first) for one pack of queries.
template <class P, class T>
MRC_INLINE void search_pack(const PointPack<P>& query, const Points<T>& references, Size cloud, Size k, T* distances,
                            T* owners) {
  std::fill_n(distances, k * P::lanes, std::numeric_limits<T>::infinity());
  std::fill_n(owners, k * P::lanes, index_to_lane<T>(no_index));
  const Size length = references.length(cloud);
  P worst = P::load(distances), worst_owner = P::load(owners);
  if (k == 1) {
    for (Size j = 0; j < length; ++j) {
      const P distance = query.squared_distance(PointPack<P>::broadcast(references, cloud, j));
      worst_owner.replace_if_less(distance, worst, P(index_to_lane<T>(j)));
      worst.lower(distance);
    }
    worst.store(distances);
    worst_owner.store(owners);
    return;
  }
  for (Size j = 0; j < length; ++j) {
    const P distance = query.squared_distance(PointPack<P>::broadcast(references, cloud, j));
    if (less_bits(distance, worst) == 0) continue;
    // From the far end, each rank keeps its entry, takes the newcomer, or takes the entry that the newcomer displaced.
    for (Size at = (k - 1) * P::lanes; at >= 0; at -= P::lanes) {
      P kept = P::load(distances + at), owner = P::load(owners + at);
      owner.replace_if_less(distance, kept, P(index_to_lane<T>(j)));
      kept.lower(distance);
      if (at > 0) {
        const P nearer = P::load(distances + at - P::lanes);
        owner.replace_if_less(distance, nearer, P::load(owners + at - P::lanes));
        kept.replace_if_less(distance, nearer, nearer);
      }
      kept.store(distances + at);
      owner.store(owners + at);
    }
    worst = P::load(distances + (k - 1) * P::lanes);
  }
}

/// An item is `widest_pack` queries. Either of `out`'s arrays may be null.
template <class T>
void knn(Machine& machine, const Points<T>& queries, const Points<T>& references, Size k, NeighbourArrays<T> out) {
  const Size blocks = ceil_div(queries.size, widest_pack);
  machine.for_ranges_simd<T>(
      queries.clouds * blocks, references.size * (2 + k), 2 * k * widest_pack,
      [&]<class S>(S, Range items, T* distances) MRC_INLINE_LAMBDA {
        using P = Pack<S>;
        T* owners = distances + k * P::lanes;
        for (Size item = items.begin; item < items.end; ++item) {
          const Size cloud = item / blocks, begin = item % blocks * widest_pack;
          for (Size first = begin; first < std::min(begin + widest_pack, queries.size); first += P::lanes) {
            Points<T> searched = references;
            if (first >= queries.length(cloud)) searched.size = 0;
            search_pack(PointPack<P>::load(queries, cloud, first), searched, cloud, k, distances, owners);
            for (Size lane = 0; lane < std::min(P::lanes, queries.size - first); ++lane) {
              for (Size rank = 0; rank < k; ++rank) {
                const Size at = (cloud * queries.size + first + lane) * k + rank;
                if (out.squared_distances != nullptr) out.squared_distances[at] = distances[rank * P::lanes + lane];
                if (out.indices != nullptr) out.indices[at] = lane_to_index(owners[rank * P::lanes + lane]);
              }
            }
          }
        }
      });
}

template <class T>
void knn_mask(Machine& machine, const Points<T>& queries, const Points<T>& references, Size k, Index* kept,
              Index* lengths) {
  const Size found = queries.size * k;
  auto* const neighbours = machine.shared().reserve<Index>(queries.clouds * found);
  knn(machine, queries, references, k, {nullptr, neighbours});
  machine.for_ranges(queries.clouds, found + references.size, [&](Range clouds) {
    for (Size cloud = clouds.begin; cloud < clouds.end; ++cloud) {
      Index* const begin = kept + cloud * references.size;
      Index* const end = begin + references.size;
      std::fill(begin, end, no_index);
      for (Size i = cloud * found; i < (cloud + 1) * found; ++i) {
        if (neighbours[i] != no_index) begin[neighbours[i]] = neighbours[i];
      }
      Index* const unused = std::remove(begin, end, no_index);
      std::fill(unused, end, no_index);
      lengths[cloud] = static_cast<Index>(unused - begin);
    }
  });
}

}  // namespace mrc::detail
