#pragma once

// A case is a struct whose call operator runs some work on any back end and reports the outcome.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "mrc/core/backend.hpp"
#include "mrc/core/random.hpp"

namespace mrc::test {

struct Outcome {
  struct Array {
    std::string name;
    std::vector<double> values;
    double tolerance;  ///< Between back ends, as a share of the largest finite magnitude.
  };
  std::vector<Array> arrays;

  template <class T>
  void add(std::string name, const std::vector<T>& values, double tolerance) {
    arrays.push_back({std::move(name), {values.begin(), values.end()}, tolerance});
  }
  template <class B, class T>
  void add(std::string name, B& backend, const Buffer<T>& buffer, double tolerance) {
    add(std::move(name), to_host(backend, buffer), tolerance);
  }
};

inline constexpr double exact = 0, rounding = 1e-5;

/// Compiled once, without sanitizers, for all the test programs.
template <class Case>
Outcome on_cpu(const Case& work);

template <class B>
Buffer<float> normals(B& backend, Size count, std::uint64_t seed) {
  return to_backend(backend, Random(seed).normals<float>(count));
}

/// For optional arguments: null if the buffer is empty.
template <class T>
T* if_any(const Buffer<T>& buffer) {
  return buffer.size() > 0 ? buffer.data() : nullptr;
}

/// From `low` up to `high`.
inline std::vector<Index> random_indices(Size count, Index low, Size high) {
  Random random(count);
  std::vector<Index> indices(count);
  for (Index& index : indices) index = low + static_cast<Index>(random.below(high - low));
  return indices;
}

}  // namespace mrc::test
