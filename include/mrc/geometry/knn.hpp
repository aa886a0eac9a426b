#pragma once

// As everywhere in geometry/: points are in the back end's memory, results come back in host vectors, cloud after
// cloud, and misuse throws std::invalid_argument. The back end's methods of the same names write to your own memory.

#include <type_traits>
#include <utility>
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

/// Where a kernel writes what is to become a host vector. On the host that is the vector itself, which spares a copy
/// and half the memory.
template <class T, class B>
class Output {
 public:
  Output(B& backend, Size size) : backend_(&backend) {
    if constexpr (on_host) {
      values_ = B::template host_vector<T>(size);
    } else if (size > 0) {
      values_ = Buffer<T>(backend, size);
    }
  }

  /// Null if the size is 0.
  T* data() { return values_.data(); }

  std::vector<T> take() {
    if constexpr (on_host) {
      return std::move(values_);
    } else {
      return to_host(*backend_, values_);
    }
  }

 private:
  static constexpr bool on_host = requires { B::template host_vector<T>(0); };

  B* backend_;
  std::conditional_t<on_host, std::vector<T>, Buffer<T>> values_;
};

template <class T, class B>
struct NeighbourOutput {
  Output<T, B> squared_distances;
  Output<Index, B> indices;

  NeighbourOutput(B& backend, Size size) : squared_distances(backend, size), indices(backend, size) {}

  NeighbourArrays<T> arrays() { return {squared_distances.data(), indices.data()}; }
  Neighbours<T> take() { return {squared_distances.take(), indices.take()}; }
};

}  // namespace detail

/// The exact k nearest references of each query. Equal distances go to the lower index. A non-finite point has no
/// neighbours and is nobody's neighbour.
template <class T, GeometryBackend<T> B>
Neighbours<T> knn(B& backend, const Points<T>& queries, const Points<T>& references, Size k) {
  detail::check_views("knn", queries, references);
  detail::require(k >= 1, "knn: expected k of 1 or more, got ", k);
  detail::NeighbourOutput<T, B> found(backend, queries.clouds * queries.size * k);
  backend.knn(queries, references, k, found.arrays());
  return found.take();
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
