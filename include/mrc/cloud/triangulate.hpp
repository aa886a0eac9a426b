#pragma once

#include "mrc/cloud/cloud.hpp"
#include "mrc/cloud/mesh.hpp"

namespace mrc {

/// The surface of a cloud's faces, each as a fan.
inline Mesh triangulate(const Cloud& cloud) {
  Mesh mesh{cloud.points};
  for (Size face = 0; face < cloud.faces.size(); ++face) {
    const std::span<const Index> corners = cloud.faces[face];
    for (std::size_t last = 2; last < corners.size(); ++last)
      mesh.triangles.push_back({corners[0], corners[last - 1], corners[last]});
  }
  return mesh;
}

}  // namespace mrc
