#pragma once

// Points the suites that every back end shares at mrc::Cuda.

#include <catch2/catch.hpp>

#include "mrc/cuda.cuh"

namespace mrc::test {

using Device = Cuda;

/// A context that takes the paths meant for large inputs at every size, if `always`.
inline Cuda sorting_first(bool always) {
  return Cuda(CudaOptions{.switchovers = always ? CudaSwitchovers{0, 0, 0} : CudaSwitchovers{}});
}

/// Calls check(device) with the paths for small inputs, and with those for large ones.
template <class Check>
void on_each_device(const Check& check) {
  for (const bool sorted : {false, true}) {
    CAPTURE(sorted);
    Cuda cuda = sorting_first(sorted);
    check(cuda);
  }
}

}  // namespace mrc::test
