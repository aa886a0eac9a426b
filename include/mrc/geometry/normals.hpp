#pragma once

#include <algorithm>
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

  MRC_HOST_DEVICE void operator()(Size patch) const {
    const T* xyz = patches + patch * size * 3;
    double centre[3] = {}, spread[3][3] = {};
    for (Size i = 0; i < 3 * size; ++i) centre[i % 3] += xyz[i] / static_cast<double>(size);
    for (Size i = 0; i < size; ++i) {
      for (int j = 0; j < 9; ++j)
        spread[j / 3][j % 3] += (xyz[3 * i + j / 3] - centre[j / 3]) * (xyz[3 * i + j % 3] - centre[j % 3]);
    }
    // The adjugate has the inverse's eigenvectors, so squaring it again and again leaves only the one sought.
    double power[3][3];
    for (int j = 0; j < 9; ++j) {
      const int r = (j / 3 + 1) % 3, c = (j % 3 + 1) % 3;
      power[j / 3][j % 3] =
          spread[r][c] * spread[(r + 1) % 3][(c + 1) % 3] - spread[r][(c + 1) % 3] * spread[(r + 1) % 3][c];
    }
    for (int round = 0; round < 5; ++round) {
      const double trace = power[0][0] + power[1][1] + power[2][2], scale = trace > 0 ? 1 / trace : 0;
      double squared[3][3] = {};
      for (int j = 0; j < 27; ++j)
        squared[j / 9][j / 3 % 3] += scale * power[j / 9][j % 3] * scale * power[j % 3][j / 3 % 3];
      for (int j = 0; j < 9; ++j) power[j / 3][j % 3] = squared[j / 3][j % 3];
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
template <GeometryBackend B>
std::vector<Point<float>> normals(B& backend, const std::vector<Point<double>>& cloud, const Point<double>& behind,
                                  Size first = 0) {
  if (first >= std::ssize(cloud)) return {};
  constexpr Size most_at_once = 1 << 21;  // Neighbours take 128 bytes a point.
  const Size k = std::min<Size>(16, std::ssize(cloud));
  const ResidentCloud resident(backend, Frame{cloud.front()}.enter(cloud));
  std::vector<Point<float>> result;
  result.reserve(std::ssize(cloud) - first);
  std::vector<double> patch(3 * k);
  for (Size begin = first; begin < std::ssize(cloud); begin += most_at_once) {
    const Size count = std::min(most_at_once, std::ssize(cloud) - begin);
    const std::vector<Index> nearest =
        knn(backend, points(resident.view().data + 3 * begin, count), resident.view(), k).indices;
    for (Size i = 0; i < count; ++i) {
      for (Size j = 0; j < 3 * k; ++j) patch[j] = cloud[std::max(nearest[i * k + j / 3], 0)][j % 3];
      Point<double> normal;
      detail::PatchNormal<double>{patch.data(), normal.data(), k}(0);
      double outwards = 0;
      for (int axis = 0; axis < 3; ++axis) outwards += normal[axis] * (cloud[begin + i][axis] - behind[axis]);
      result.push_back(Frame{{}, outwards < 0 ? -1.0 : 1.0}.enter(normal));
    }
  }
  return result;
}

}  // namespace mrc
