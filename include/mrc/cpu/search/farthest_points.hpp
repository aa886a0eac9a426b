#pragma once

#include <algorithm>

#include "mrc/cpu/search/build_index.hpp"
#include "mrc/cpu/search/gaps.hpp"

namespace mrc::detail {

/// Samples until there are `count` or no gap is left. Returns how many there are.
template <class P, class T>
MRC_INLINE Size sample_gaps(const Points<T> points, Size cloud, Gaps<P>& gaps, Order order, Index next, Size count,
                            Index* out) {
  for (Size taken = 1;; ++taken) {
    *out++ = next;
    if (taken == count) return taken;
    const auto sample = PointPack<P>::broadcast(points, cloud, next);
    const auto widest = order == Order::spatial ? gaps.take_by_boxes(sample) : gaps.take_by_scan(sample);
    if (widest.gap <= 0) return taken;
    next = lane_to_index(widest.index);
  }
}

/// What is left when no gap is: the copies of samples, and then the non-finite points, each in their order.
template <class T>
void sample_rest(const Points<T>& points, Size cloud, Size taken, Size count, T* is_taken, Index* out) {
  const Size length = points.length(cloud);
  std::fill_n(is_taken, length, T{0});
  for (Size i = 0; i < taken; ++i) is_taken[out[i]] = 1;
  for (const bool finite : {true, false}) {
    for (Index i = 0; i < length && taken < count; ++i) {
      if (is_taken[i] == 0 && is_finite(points, cloud, i) == finite) out[taken++] = i;
    }
  }
  std::fill(out + taken, out + count, no_index);
}

template <class T>
void farthest_points(Machine& machine, const Points<T>& points, Size count, Index start, Index* out) {
  if (count == 0) return;
  // In packs that a scan gets through in the same time: the cost of sorting a point, and of a sample through the boxes.
  constexpr Size sorting = 10, sampling = 56;
  const Size lanes = search_lanes<T>(machine.isa());
  const Order order = count * (points.size / lanes - sampling) > sorting * points.size ? Order::spatial : Order::given;
  const Forest<T> forest = build_index(machine, {points}, order);
  machine.for_ranges_simd<T, Workload::search>(
      points.clouds, count * std::min<Size>(points.size / 4, 400), gaps_scratch<T>(points.size, lanes),
      [&]<class S>(S, Range clouds, T* scratch) MRC_INLINE_LAMBDA {
        for (Size cloud = clouds.begin; cloud < clouds.end; ++cloud) {
          const Size length = points.length(cloud);
          Index* const samples = out + cloud * count;
          Gaps<Pack<S>> gaps(forest(cloud, 0), order, scratch);
          const Size taken =
              length == 0 ? 0 : sample_gaps(points, cloud, gaps, order, start < length ? start : 0, count, samples);
          if (taken < count) sample_rest(points, cloud, taken, count, scratch, samples);
        }
      });
}

}  // namespace mrc::detail
