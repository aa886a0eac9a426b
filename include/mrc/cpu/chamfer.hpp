#pragma once

#include <algorithm>

#include "mrc/cpu/search.hpp"

namespace mrc::detail {

/// Returns one direction's share of a cloud's loss and adds its share of the gradients, which may be null.
template <class T>
T chamfer_direction(const Points<T>& from, const Points<T>& to, Size cloud, ChamferKind kind,
                    NeighbourArrays<T> matches, T* from_gradient, T* to_gradient) {
  const Size length = from.length(cloud);
  double total = 0;
  for (Size i = 0; i < length; ++i) {
    const Size at = cloud * from.size + i;
    const Index match = matches.indices[at];
    total += chamfer_term(kind, matches.squared_distances[at]);
    if (match == no_index || (from_gradient == nullptr && to_gradient == nullptr)) continue;
    const T pull = chamfer_pull(kind, matches.squared_distances[at]) / static_cast<T>(length);
    for (int axis = 0; axis < 3; ++axis) {
      const T force = pull * (from(cloud, i, axis) - to(cloud, match, axis));
      if (from_gradient != nullptr) from_gradient[at * 3 + axis] += force;
      if (to_gradient != nullptr) to_gradient[(cloud * to.size + match) * 3 + axis] -= force;
    }
  }
  return static_cast<T>(total / static_cast<double>(length));
}

template <class T>
void chamfer(Machine& machine, const Points<T>& a, const Points<T>& b, ChamferKind kind, const ChamferArrays<T>& out) {
  const Search<T> there{a, b, 1, out.a_to_b}, back{b, a, 1, out.b_to_a};
  if (repays_index(machine, there, 2)) {
    const Tree<T>* const trees = build_index(machine, a, b, Order::spatial);
    search_by_index<NearestOne>(machine, there, trees, trees + a.clouds);
    search_by_index<NearestOne>(machine, back, trees + a.clouds, trees);
  } else {
    search_by_scan<NearestOne>(machine, there);
    search_by_scan<NearestOne>(machine, back);
  }
  machine.for_ranges(a.clouds, 8 * (a.size + b.size), [&](Range clouds) {
    for (Size cloud = clouds.begin; cloud < clouds.end; ++cloud) {
      if (out.a_gradient != nullptr) std::fill_n(out.a_gradient + cloud * a.size * 3, a.size * 3, T{0});
      if (out.b_gradient != nullptr) std::fill_n(out.b_gradient + cloud * b.size * 3, b.size * 3, T{0});
      const T forward = chamfer_direction(a, b, cloud, kind, out.a_to_b, out.a_gradient, out.b_gradient);
      out.losses[cloud] = forward + chamfer_direction(b, a, cloud, kind, out.b_to_a, out.b_gradient, out.a_gradient);
    }
  });
}

}  // namespace mrc::detail
