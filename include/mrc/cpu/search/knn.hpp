#pragma once

#include <algorithm>

#include "mrc/cpu/search/search.hpp"

namespace mrc::detail {

template <class T>
bool same_points(const Points<T>& a, const Points<T>& b) {
  return a.data == b.data && a.size == b.size && a.point_stride == b.point_stride && a.axis_stride == b.axis_stride &&
         a.cloud_stride == b.cloud_stride && a.lengths == b.lengths;
}

template <template <class> class List, class T>
void search_once(Machine& machine, const Search<T>& search) {
  if (!repays_index(machine, search, 1)) return search_by_scan<List>(machine, search);
  const Forest<T> forest = same_points(search.queries, search.references)
                               ? build_index(machine, {search.queries}, Order::spatial)
                               : build_index(machine, {search.queries, search.references}, Order::spatial);
  search_by_index<List>(machine, search, forest, 0, forest.sides - 1);
}

/// Either of `out`'s arrays may be null.
template <class T>
void knn(Machine& machine, const Points<T>& queries, const Points<T>& references, Size k, NeighbourArrays<T> out) {
  const Search<T> search{queries, references, k, out};
  if (k == 1) return search_once<NearestOne>(machine, search);
  search_once<NearestMany>(machine, search);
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
