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
  detail::NeighbourOutput<T, B> a_to_b(backend, a.clouds * a.size), b_to_a(backend, b.clouds * b.size);
  const Size axes = options.gradients ? 3 : 0;
  detail::Output<T, B> losses(backend, a.clouds), a_gradient(backend, a.clouds * a.size * axes),
      b_gradient(backend, b.clouds * b.size * axes);
  backend.chamfer(a, b, options.kind,
                  {a_to_b.arrays(), b_to_a.arrays(), losses.data(), a_gradient.data(), b_gradient.data()});
  return {losses.take(), a_to_b.take(), b_to_a.take(), a_gradient.take(), b_gradient.take()};
}

}  // namespace mrc
