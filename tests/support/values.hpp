#pragma once

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <limits>
#include <vector>

#include "mrc/core/random.hpp"

namespace mrc::test {

using Doubles = std::vector<double>;
using Floats = std::vector<float>;

/// Requires the largest difference to be within `tolerance` of the largest expected value. NaN fails.
template <class A, class E>
void require_close(const std::vector<A>& actual, const std::vector<E>& expected, double tolerance = 1e-5) {
  REQUIRE(actual.size() == expected.size());
  double scale = std::numeric_limits<double>::min(), worst = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const double difference = std::abs(static_cast<double>(actual[i]) - static_cast<double>(expected[i]));
    worst = std::isnan(difference) ? std::numeric_limits<double>::infinity() : std::max(worst, difference);
    scale = std::max(scale, std::abs(static_cast<double>(expected[i])));
  }
  REQUIRE(worst <= tolerance * scale);
}

inline std::vector<Index> random_indices(Random& random, Size count, Size limit) {
  std::vector<Index> indices(count);
  for (Index& index : indices) index = static_cast<Index>(random.below(limit));
  return indices;
}

inline double leaky(double x) { return x > 0 ? x : 0.2 * x; }

/// a (rows x depth) times b (depth x cols), in double.
template <class A, class B>
Doubles naive_product(const A* a, const B* b, Size rows, Size depth, Size cols, bool transpose_a = false,
                      bool transpose_b = false) {
  Doubles out(rows * cols);
  for (Size i = 0; i < rows; ++i) {
    for (Size j = 0; j < cols; ++j) {
      for (Size k = 0; k < depth; ++k) {
        out[i * cols + j] +=
            double{a[transpose_a ? k * rows + i : i * depth + k]} * b[transpose_b ? j * depth + k : k * cols + j];
      }
    }
  }
  return out;
}

}  // namespace mrc::test
