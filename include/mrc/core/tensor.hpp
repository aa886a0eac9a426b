#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "mrc/core/config.hpp"

namespace mrc {

/// A dense row-major matrix in a back end's memory, not owned.
template <class T>
struct Matrix {
  T* data = nullptr;
  Size rows = 0;
  Size cols = 0;

  MRC_HOST_DEVICE Size size() const { return rows * cols; }
};

/// A matrix on the host, as files store it.
struct Tensor {
  Size rows = 0;
  Size cols = 0;
  std::vector<float> values;

  bool operator==(const Tensor&) const = default;

  bool is_finite() const {
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
  }
};

using NamedTensors = std::map<std::string, Tensor>;

}  // namespace mrc
