#pragma once

#include <algorithm>

#include "mrc/cpu/search/search.hpp"

namespace mrc::detail {

/// One direction's share of a cloud's loss.
template <class T>
T chamfer_share(const Search<T>& search, Size cloud, ChamferKind kind) {
  const T* const distances = search.out.squared_distances + search.first_entry(cloud, 0);
  const Size length = search.queries.length(cloud);
  double total = 0;
  for (Size i = 0; i < length; ++i) total += chamfer_term(kind, distances[i]);
  return static_cast<T>(total / static_cast<double>(length));
}

/// The gradient of a direction's share at one of its queries. That at the query's match is the opposite.
template <class T>
MRC_INLINE Point<T> chamfer_force(const Search<T>& search, Size cloud, Size query, ChamferKind kind) {
  const Size at = search.first_entry(cloud, query);
  const Index match = search.out.indices[at];
  if (match == no_index) return {};
  const T pull = chamfer_pull(kind, search.out.squared_distances[at]) / static_cast<T>(search.queries.length(cloud));
  const auto along = [&](int axis) {
    return pull * (search.queries(cloud, query, axis) - search.references(cloud, match, axis));
  };
  return {along(0), along(1), along(2)};
}

/// Writes the gradient at the queries of `there`. A task owns some of them, and goes through all the matches that come
/// back in order, so the sums do not depend on the number of tasks.
template <class T>
void chamfer_gradient(Machine& machine, const Search<T>& there, const Search<T>& back, ChamferKind kind, T* gradient) {
  const Size clouds = there.queries.clouds, size = there.queries.size;
  const Size parts = clouds == 1 ? std::clamp<Size>(size / 16'384, 1, machine.threads()) : 1;
  machine.for_ranges(clouds * parts, 8 * (size + back.queries.size), [=](Range items) {
    for (Size item = items.begin; item < items.end; ++item) {
      const Size cloud = item / parts, part = item % parts, begin = size * part / parts,
                 end = size * (part + 1) / parts;
      T* const sums = gradient + 3 * cloud * size;
      for (Size i = begin; i < end; ++i) std::ranges::copy(chamfer_force(there, cloud, i, kind), sums + 3 * i);

      const Index* const matches = back.out.indices + back.first_entry(cloud, 0);
      constexpr Size block = 256;
      for (Size first = 0; first < back.queries.size; first += block) {
        // Listing them first takes no branch, which would be a coin toss for each match.
        Size owned[block], count = 0;
        for (Size i = first; i < std::min(first + block, back.queries.size); ++i) {
          owned[count] = i;
          count += (matches[i] >= begin) & (matches[i] < end);
        }
        for (Size i = 0; i < count; ++i) {
          const Point<T> force = chamfer_force(back, cloud, owned[i], kind);
          MRC_UNROLL
          for (int axis = 0; axis < 3; ++axis) sums[3 * Size{matches[owned[i]]} + axis] -= force[axis];
        }
      }
    }
  });
}

template <class T>
void chamfer(Machine& machine, const Points<T>& a, const Points<T>& b, ChamferKind kind, const ChamferArrays<T>& out) {
  const Search<T> there{a, b, 1, out.a_to_b}, back{b, a, 1, out.b_to_a};
  if (repays_index(machine, there, 2)) {
    const Forest<T> forest = build_index(machine, {a, b}, Order::spatial);
    search_by_index<NearestOne>(machine, there, forest, 0, 1);
    search_by_index<NearestOne>(machine, back, forest, 1, 0);
  } else {
    search_by_scan<NearestOne>(machine, there);
    search_by_scan<NearestOne>(machine, back);
  }
  T* const shares = machine.shared().reserve<T>(2 * a.clouds);
  machine.for_ranges(2 * a.clouds, a.size + b.size, [&](Range items) {
    for (Size i = items.begin; i < items.end; ++i) shares[i] = chamfer_share(i % 2 == 0 ? there : back, i / 2, kind);
  });
  for (Size cloud = 0; cloud < a.clouds; ++cloud) out.losses[cloud] = shares[2 * cloud] + shares[2 * cloud + 1];
  if (out.a_gradient != nullptr) chamfer_gradient(machine, there, back, kind, out.a_gradient);
  if (out.b_gradient != nullptr) chamfer_gradient(machine, back, there, kind, out.b_gradient);
}

}  // namespace mrc::detail
