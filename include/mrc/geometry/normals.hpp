#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "mrc/geometry/frame.hpp"
#include "mrc/geometry/spacing.hpp"

namespace mrc {
namespace detail {

/// The direction in which a patch of `size` packed points spreads least, of either sign; zero if there is none.
template <class T>
struct PatchNormal {
  const T* patches;
  T* out;
  Size size;

  /// Written out, so that the matrices stay in registers.
  template <class Visit>
  MRC_HOST_DEVICE static void for_entries(const Visit& visit) {
    visit(0, 0), visit(0, 1), visit(0, 2), visit(1, 0), visit(1, 1), visit(1, 2), visit(2, 0), visit(2, 1), visit(2, 2);
  }

  MRC_HOST_DEVICE void operator()(Size patch) const {
    const T* xyz = patches + patch * size * 3;
    double centre[3] = {}, spread[3][3] = {};
    for (Size i = 0; i < size; ++i) {
      for (int axis = 0; axis < 3; ++axis) centre[axis] += xyz[3 * i + axis];
    }
    for (double& coordinate : centre) coordinate /= static_cast<double>(size);
    for (const T* point = xyz; point != xyz + 3 * size; point += 3) {
      const double off[3] = {point[0] - centre[0], point[1] - centre[1], point[2] - centre[2]};
      for_entries([&](int r, int c) { spread[r][c] += off[r] * off[c]; });
    }
    // The adjugate has the inverse's eigenvectors, so squaring it again and again leaves only the one sought.
    double power[3][3];
    for_entries([&](int r, int c) {
      const int r1 = (r + 1) % 3, r2 = (r + 2) % 3, c1 = (c + 1) % 3, c2 = (c + 2) % 3;
      power[r][c] = spread[r1][c1] * spread[r2][c2] - spread[r1][c2] * spread[r2][c1];
    });
    for (int round = 0; round < 5; ++round) {
      const double trace = power[0][0] + power[1][1] + power[2][2], scale = trace > 0 ? 1 / trace : 0;
      double unit[3][3];
      for_entries([&](int r, int c) { unit[r][c] = scale * power[r][c]; });
      for_entries([&](int r, int c) {
        power[r][c] = unit[r][0] * unit[0][c] + unit[r][1] * unit[1][c] + unit[r][2] * unit[2][c];
      });
    }
    const int wider = power[0][0] >= power[1][1] ? 0 : 1;
    const double* normal = power[power[wider][wider] >= power[2][2] ? wider : 2];
    const double length = std::sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (int axis = 0; axis < 3; ++axis) out[patch * 3 + axis] = static_cast<T>(length > 0 ? normal[axis] / length : 0);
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
  const ResidentCloud resident(backend, local);
  std::vector<Point<float>> result(std::ssize(cloud) - first);
  for (Size begin = first; begin < std::ssize(cloud); begin += most_at_once) {
    const Size count = std::min(most_at_once, std::ssize(cloud) - begin);
    const std::vector<Index> nearest =
        knn(backend, points(resident.view().data + 3 * begin, count), resident.view(), k).indices;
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
