#pragma once

#include <cmath>
#include <cstdint>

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

/// Even on a logarithmic scale.
inline double log_uniform(Random& random, double low, double high) {
  return low * std::pow(high / low, random.uniform());
}

/// A smooth random function in [-1, 1], which changes over a distance of about 1 (value noise).
class Noise {
 public:
  explicit Noise(Random& random) : seed_(random.below(Size{1} << 40)) {}

  double operator()(double u) const { return row(u, 0); }

  double operator()(double u, double v) const {
    const double line = std::floor(v);
    return blend(row(u, line), row(u, line + 1), v - line);
  }

 private:
  static double blend(double from, double to, double share) {
    return from + (to - from) * share * share * (3 - 2 * share);
  }

  double row(double u, double line) const {
    const double cell = std::floor(u);
    const auto knot = static_cast<std::int64_t>(4096 * line + cell);
    return blend(Random(seed_, knot).uniform(-1, 1), Random(seed_, knot + 1).uniform(-1, 1), u - cell);
  }

  std::uint64_t seed_;
};

}  // namespace mrc::detail::procedural
