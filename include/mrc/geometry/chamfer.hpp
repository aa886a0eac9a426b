#pragma once

#include <vector>

#include "mrc/geometry/knn.hpp"

namespace mrc {

struct ChamferOptions {
  ChamferKind kind = ChamferKind::squared;
  bool gradients = false;
};

template <class T>
struct Chamfer {
  std::vector<T> losses;  ///< One per cloud; not finite if it has a non-finite point or a length of 0.
  Neighbours<T> a_to_b;
  Neighbours<T> b_to_a;
  std::vector<T> a_gradient;  ///< If asked for: clouds x points x 3, of each cloud's own loss.
  std::vector<T> b_gradient;
};

/// The chamfer distance between each cloud of `a` and the same cloud of `b`, neither of which may be empty.
template <class T, GeometryBackend<T> B>
Chamfer<T> chamfer(B& backend, const Points<T>& a, const Points<T>& b, ChamferOptions options = {}) {
  detail::check_views("chamfer", a, b);
  detail::require(a.size > 0 && b.size > 0, "chamfer: expected points in both clouds, got ", a.size, " and ", b.size);
  const detail::NeighbourBuffers<T> a_to_b(backend, a.clouds * a.size), b_to_a(backend, b.clouds * b.size);
  const Buffer<T> losses(backend, a.clouds);
  Buffer<T> a_gradient, b_gradient;
  if (options.gradients) {
    a_gradient = Buffer<T>(backend, a.clouds * a.size * 3);
    b_gradient = Buffer<T>(backend, b.clouds * b.size * 3);
  }
  backend.chamfer(a, b, options.kind,
                  {a_to_b.arrays(), b_to_a.arrays(), losses.data(), a_gradient.data(), b_gradient.data()});
  return {to_host(backend, losses), a_to_b.download(backend), b_to_a.download(backend), to_host(backend, a_gradient),
          to_host(backend, b_gradient)};
}

}  // namespace mrc
