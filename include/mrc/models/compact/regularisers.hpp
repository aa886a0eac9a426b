#pragma once

#include <algorithm>

#include "mrc/autodiff/clouds.hpp"
#include "mrc/geometry/normals.hpp"

namespace mrc {

template <Backend B>
struct SurfaceLoss {
  Var<B> normal;     ///< How far siblings lie out of the plane through their centre that the true normal gives.
  Var<B> curvature;  ///< How far that centre is lifted off their parent, which is a bend between two resolutions.
};

/// The geometric regularisers. A parent's children are adjacent, and the true normal is taken nearest the parent.
template <Backend B>
SurfaceLoss<B> surface_loss(const Clouds<B>& children, const Clouds<B>& parents, const Clouds<B>& truth) {
  const Size degree = children.size() / parents.size(), patch = std::min<Size>(12, truth.size());
  Tape<B>& tape = *parents.xyz.tape;
  const Var<B> normals = tape.variable(tape.matrix(parents.xyz.rows, 3));
  tape.backend().for_each(
      detail::PatchNormal<typename B::Scalar>{knn(parents, truth, patch).xyz.data, normals.data, patch}, normals.rows);
  const Var<B> centres = 1.0 / static_cast<double>(degree) * sum_blocks(children.xyz, degree);
  return {mean(abs(row_sums((children.xyz - repeat(centres, degree)) * repeat(normals, degree)))),
          mean(abs(row_sums((centres - parents.xyz) * normals)))};
}

}  // namespace mrc
