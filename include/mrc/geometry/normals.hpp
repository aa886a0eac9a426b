#pragma once

#include <cmath>

#include "mrc/core/config.hpp"

namespace mrc::detail {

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

}  // namespace mrc::detail
