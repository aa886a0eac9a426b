#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "mrc/cloud/cloud.hpp"
#include "mrc/core/random.hpp"
#include "mrc/io/stream/file.hpp"
#include "mrc/shapes/surface.hpp"

namespace mrc {

/// How read_clouds turns a mesh into a cloud.
struct MeshSampling {
  Size points = 16384;
  std::uint64_t seed = 0;
};

namespace detail {

struct Mesh {
  Cloud vertices;  ///< As stored, so that the faces' indices hold.
  std::vector<std::array<Size, 3>> triangles;

  /// As a fan, which is right for convex polygons.
  void add_polygon(const std::vector<Size>& corners) {
    for (std::size_t last = 2; last < corners.size(); ++last)
      triangles.push_back({corners[0], corners[last - 1], corners[last]});
  }
};

/// Uniform by area. Triangles with a NaN or infinite corner are left out.
inline Cloud sample_mesh(const std::filesystem::path& path, const Mesh& mesh, const MeshSampling& sampling) {
  const auto vertex = [&](Size index) {
    if (index < 0 || index >= mesh.vertices.size()) {
      throw FileError(path, join("damaged: a face uses a vertex that is not among the file's ", mesh.vertices.size()));
    }
    const Point<double>& point = mesh.vertices.points[index];
    return procedural::Vector{point[0], point[1], point[2]};
  };
  procedural::Surface surface;
  bool has_area = false;
  for (const std::array<Size, 3>& triangle : mesh.triangles) {
    const procedural::Vector a = vertex(triangle[0]), b = vertex(triangle[1]), c = vertex(triangle[2]);
    if (!std::isnormal(norm(cross(b - a, c - a)))) continue;
    surface.add_patch({a, b, c, c}, 2);
    has_area = true;
  }
  if (!has_area) throw FileError(path, "the mesh's faces have no area");
  Random random(sampling.seed);
  return {surface.sample(random, sampling.points)};
}

}  // namespace detail
}  // namespace mrc
