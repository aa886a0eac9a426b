#pragma once

#include <catch2/catch.hpp>
#include <cmath>

#include "cuda/cases/outcome.hpp"
#include "cuda/device.cuh"

namespace mrc::test {

enum class Match { within_tolerance, identical };

/// The first place where the arrays differ by more than `tolerance` allows, or their size. NaN matches NaN.
inline std::size_t first_difference(const std::vector<double>& found, const std::vector<double>& expected,
                                    double tolerance) {
  double largest = 0;
  for (const double value : expected) largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
  const auto alike = [&](double a, double b) {
    return a == b || std::abs(a - b) <= tolerance * largest || (std::isnan(a) && std::isnan(b));
  };
  return std::mismatch(found.begin(), found.end(), expected.begin(), alike).first - found.begin();
}

inline void check_outcome(const Outcome& found, const Outcome& expected, Match match) {
  REQUIRE(found.arrays.size() == expected.arrays.size());
  for (std::size_t i = 0; i < found.arrays.size(); ++i) {
    const auto& [name, values, tolerance] = expected.arrays[i];
    const std::vector<double>& others = found.arrays[i].values;
    REQUIRE(others.size() == values.size());
    const std::size_t at = first_difference(others, values, match == Match::identical ? 0 : tolerance);
    if (at < values.size())
      FAIL_CHECK(
          detail::join(name, "[", at, "] is ", others[at], ", not ", values[at], "; off by ", others[at] - values[at]));
  }
}

template <class Case>
Outcome check_agrees(Cuda& cuda, const Case& work) {
  Outcome outcome = work(cuda);
  check_outcome(outcome, on_cpu(work), Match::within_tolerance);
  return outcome;
}

/// The second run meets used scratch memory and, under the emulator, other orders of threads and blocks.
template <class Case>
void check_agrees_and_repeats(Cuda& cuda, const Case& work) {
  const Outcome first = check_agrees(cuda, work);
  check_outcome(work(cuda), first, Match::identical);
}

template <class Case>
void check_all(Cuda& cuda, const std::vector<Case>& cases) {
  for (std::size_t i = 0; i < cases.size(); ++i) {
    INFO("case " << i);
    check_agrees_and_repeats(cuda, cases[i]);
  }
}

}  // namespace mrc::test
