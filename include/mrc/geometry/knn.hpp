#pragma once

// As everywhere in geometry/: points are in the back end's memory, results come back in host vectors, cloud after
// cloud, and misuse throws std::invalid_argument. The back end's methods of the same names write to your own memory.

#include <vector>

#include "mrc/core/backend.hpp"

namespace mrc {

/// clouds x queries x k entries each, nearest first. A missing neighbour has `no_index` and an infinite distance.
template <class T>
struct Neighbours {
  std::vector<T> squared_distances;
  std::vector<Index> indices;
};

namespace detail {

template <class T>
struct NeighbourBuffers {
  Buffer<T> squared_distances;
  Buffer<Index> indices;

  template <class B>
  NeighbourBuffers(B& backend, Size size) : squared_distances(backend, size), indices(backend, size) {}

  NeighbourArrays<T> arrays() const { return {squared_distances.data(), indices.data()}; }

  template <class B>
  Neighbours<T> download(B& backend) const {
    return {to_host(backend, squared_distances), to_host(backend, indices)};
  }
};

}  // namespace detail

/// The exact k nearest references of each query. Equal distances go to the lower index. A non-finite point has no
/// neighbours and is nobody's neighbour.
template <class T, GeometryBackend<T> B>
Neighbours<T> knn(B& backend, const Points<T>& queries, const Points<T>& references, Size k) {
  detail::check_views("knn", queries, references);
  detail::require(k >= 1, "knn: expected k of 1 or more, got ", k);
  const detail::NeighbourBuffers<T> found(backend, queries.clouds * queries.size * k);
  backend.knn(queries, references, k, found.arrays());
  return found.download(backend);
}

/// For each cloud, the references that are among the k nearest of any query, in ascending order.
template <class T, GeometryBackend<T> B>
std::vector<std::vector<Index>> knn_mask(B& backend, const Points<T>& queries, const Points<T>& references, Size k) {
  detail::check_views("knn_mask", queries, references);
  detail::require(k >= 1, "knn_mask: expected k of 1 or more, got ", k);
  const Buffer<Index> kept(backend, references.clouds * references.size), lengths(backend, references.clouds);
  backend.knn_mask(queries, references, k, kept.data(), lengths.data());
  std::vector<std::vector<Index>> masks;
  for (const Index length : to_host(backend, lengths)) {
    masks.push_back(to_host(backend, kept.data() + std::ssize(masks) * references.size, length));
  }
  return masks;
}

}  // namespace mrc
