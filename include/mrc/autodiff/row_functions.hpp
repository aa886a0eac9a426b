#pragma once

// The functions behind the ops on whole rows, written once for a team of lanes: a SIMD register or a GPU's warp.

#include <cmath>

#include "mrc/core/config.hpp"

namespace mrc::detail {

inline constexpr float very_negative = -1e30F;

template <class T>
struct Normalise {
  const T* in;
  T* out;
  T* scales;
  Size cols;
  T wanted = 1;  ///< The root mean square.
  T epsilon = static_cast<T>(1e-6);

  template <class Team>
  MRC_HOST_DEVICE MRC_INLINE void operator()(Team team, Size row) const {
    using V = Team::Value;
    const Size end = (row + 1) * cols;
    V squares(0);
    for (Size i = row * cols + team.first(); i < end; i += Team::width) {
      const V x = team.load(in + i, end - i);
      squares = squares + x * x;
    }
    const T scale = wanted / std::sqrt(team.total(squares) / static_cast<T>(cols) + epsilon);
    if (team.first() == 0) scales[row] = scale;
    for (Size i = row * cols + team.first(); i < end; i += Team::width) {
      team.store(team.load(in + i, end - i) * V(scale), out + i, end - i);
    }
  }
};

/// The gradient of an op that pins each row's size: what is left of `gradient` once its part along the row is gone.
template <class T>
struct PinnedRowGradient {
  const T* result;
  const T* gradient;
  T* out;
  const T* scales;  ///< Normalise's, or null for Softmax.
  Size cols;

  template <class Team>
  MRC_HOST_DEVICE MRC_INLINE void operator()(Team team, Size row) const {
    using V = Team::Value;
    const Size end = (row + 1) * cols;
    V products(0);
    for (Size i = row * cols + team.first(); i < end; i += Team::width) {
      products = products + team.load(result + i, end - i) * team.load(gradient + i, end - i);
    }
    const V along(team.total(products) / (scales != nullptr ? static_cast<T>(cols) : 1));
    for (Size i = row * cols + team.first(); i < end; i += Team::width) {
      const V y = team.load(result + i, end - i), g = team.load(gradient + i, end - i);
      team.store(scales != nullptr ? V(scales[row]) * (g - y * along) : y * (g - along), out + i, end - i);
    }
  }
};

/// softmax(in - slope * distances), where the slope grows with the head. Each cloud has `queries` rows of distances,
/// and as many rows of `in` for each head.
template <class T>
struct Softmax {
  const T* in;
  T* out;
  Size cols;
  const T* distances;  ///< May be null.
  Size heads, queries;

  template <class Team>
  MRC_HOST_DEVICE MRC_INLINE void operator()(Team team, Size row) const {
    using V = Team::Value;
    const T* x = in + row * cols;
    T* y = out + row * cols;
    const Size head = row / queries % heads, query = row / queries / heads * queries + row % queries;
    const V slope(static_cast<T>(2 * head * (head + 1)));
    V top(very_negative), sum(0);
    for (Size j = team.first(); j < cols; j += Team::width) {
      V score = team.load(x + j, cols - j, very_negative);
      if (distances != nullptr) score = score - slope * team.load(distances + query * cols + j, cols - j);
      team.store(score, y + j, cols - j);
      top = team.if_less(top, score, score, top);
    }
    top = V(team.largest(top));
    for (Size j = team.first(); j < cols; j += Team::width) {
      const V weight = team.exp(team.load(y + j, cols - j, very_negative) - top);
      team.store(weight, y + j, cols - j);
      sum = sum + weight;
    }
    const V share(1 / team.total(sum));
    for (Size j = team.first(); j < cols; j += Team::width)
      team.store(team.load(y + j, cols - j) * share, y + j, cols - j);
  }
};

/// Each column's maximum over a run of `times` rows, and the first row of the run that has it.
template <class T>
struct MaxRows {
  const T* in;
  T* out;
  T* owners;
  Size times, cols;

  template <class Team>
  MRC_HOST_DEVICE MRC_INLINE void operator()(Team team, Size row) const {
    using V = Team::Value;
    for (Size j = team.first(); j < cols; j += Team::width) {
      V top = team.load(in + row * times * cols + j, cols - j), owner(0);
      for (Size time = 1; time < times; ++time) {
        const V x = team.load(in + (row * times + time) * cols + j, cols - j);
        owner = team.if_less(top, x, V(static_cast<T>(time)), owner);
        top = team.if_less(top, x, x, top);
      }
      team.store(top, out + row * cols + j, cols - j);
      team.store(owner, owners + row * cols + j, cols - j);
    }
  }
};

template <class T>
struct MaxRowsGradient {
  const T* gradient;
  const T* owners;
  T* out;
  Size times, cols;

  template <class Team>
  MRC_HOST_DEVICE MRC_INLINE void operator()(Team team, Size row) const {
    using V = Team::Value;
    for (Size j = team.first(); j < cols; j += Team::width) {
      const V g = team.load(gradient + row * cols + j, cols - j), owner = team.load(owners + row * cols + j, cols - j);
      for (Size time = 0; time < times; ++time) {
        const V miss = owner - V(static_cast<T>(time));
        team.store(team.if_less(V(0), miss * miss, V(0), g), out + (row * times + time) * cols + j, cols - j);
      }
    }
  }
};

template <class T>
struct Interleave {
  const T* in;
  T* out;
  Size blocks, block_rows, cols;

  template <class Team>
  MRC_HOST_DEVICE MRC_INLINE void operator()(Team team, Size row) const {
    const Size place = row % (blocks * block_rows);
    const T* from = in + (row - place + place % blocks * block_rows + place / blocks) * cols;
    for (Size j = team.first(); j < cols; j += Team::width)
      team.store(team.load(from + j, cols - j), out + row * cols + j, cols - j);
  }
};

/// The distances from one point of a cloud to all of its points.
template <class T>
struct PairDistances {
  const T* xyz;
  T* out;
  Size size;

  MRC_HOST_DEVICE void operator()(Size row) const {
    const T* a = xyz + row * 3;
    for (Size j = 0; j < size; ++j) {
      const T* b = xyz + (row / size * size + j) * 3;
      const T x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
      out[row * size + j] = std::sqrt(x * x + y * y + z * z);
    }
  }
};

}  // namespace mrc::detail
