#pragma once

#include <cmath>

#include "mrc/core/random.hpp"

namespace mrc::detail::procedural {

inline bool chance(Random& random, double probability) { return random.uniform() < probability; }

/// Both ends are included.
inline int between(Random& random, int low, int high) { return low + static_cast<int>(random.below(high - low + 1)); }

/// Bell-shaped about zero, but bounded at three deviations, so that no organ comes out absurd.
inline double scatter(Random& random, double deviation) {
  double sum = 0;
  for (int draw = 0; draw < 3; ++draw) sum += random.uniform(-1, 1);
  return sum * deviation;
}

/// A positive factor near one.
inline double vary(Random& random, double deviation) { return std::exp(scatter(random, deviation)); }

}  // namespace mrc::detail::procedural
