#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "mrc/geometry/frame.hpp"
#include "mrc/geometry/principal_axes.hpp"
#include "mrc/geometry/spacing.hpp"

namespace mrc {
namespace detail {

/// The direction in which a patch of `size` packed points spreads least, of either sign; zero if there is none.
template <class T>
struct PatchNormal {
  const T* patches;
  T* out;
  Size size;

  MRC_HOST_DEVICE void operator()(Size patch) const {
    const auto [x, y, z] = PrincipalAxes<double, 5>(patches + patch * size * 3, size).narrowest();
    out[patch * 3] = static_cast<T>(x);
    out[patch * 3 + 1] = static_cast<T>(y);
    out[patch * 3 + 2] = static_cast<T>(z);
  }
};

}  // namespace detail

/// Unit normals of a host cloud's finite points from `first` on, each from its 16 nearest and facing away from
/// `behind`. A point whose neighbours are all in one place gets zero.
template <Backend B>
std::vector<Point<float>> normals(B& backend, const std::vector<Point<double>>& cloud, const Point<double>& behind,
                                  Size first = 0) {
  if (first >= std::ssize(cloud)) return {};
  constexpr Size most_neighbours = 16, per_job = 1024;
  constexpr Size most_at_once = 1 << 21;  // Neighbours take 128 bytes a point.
  const Size k = std::min<Size>(most_neighbours, std::ssize(cloud));
  const std::vector<Point<float>> local = Frame{cloud.front()}.enter(cloud);
  std::vector<Point<float>> result(std::ssize(cloud) - first);
  for (Size begin = first; begin < std::ssize(cloud); begin += most_at_once) {
    const Size count = std::min(most_at_once, std::ssize(cloud) - begin);
    const std::vector<Index> nearest = host_knn(backend, std::span(local).subspan(begin, count), local, k).indices;
    const auto estimate = [&](Size i) {
      std::array<Point<float>, most_neighbours> patch;
      for (Size j = 0; j < k; ++j) patch[j] = local[std::max(nearest[i * k + j], 0)];
      Point<float>& normal = result[begin - first + i];
      detail::PatchNormal<float>{points(patch).data, normal.data(), k}(0);
      double outwards = 0;
      for (int axis = 0; axis < 3; ++axis) outwards += normal[axis] * (cloud[begin + i][axis] - behind[axis]);
      if (outwards < 0) normal = {-normal[0], -normal[1], -normal[2]};
    };
    backend.for_each_on_host(
        [&](Size job) {
          for (Size i = job * per_job; i < std::min(count, (job + 1) * per_job); ++i) estimate(i);
        },
        ceil_div(count, per_job));
  }
  return result;
}

}  // namespace mrc
