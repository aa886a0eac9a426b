#pragma once

#include <cuda_runtime.h>

#include <optional>

#include "mrc/core/config.hpp"

namespace mrc {

/// The sizes from which a kernel that looks at everything gives way to one that sorts first. Both are exact.
struct CudaSwitchovers {
  Size indexed_search = Size{1} << 29;  ///< Pairs of points in a batch, for chamfer, KNN and the mask.
  Size indexed_sampling = 8193;         ///< Points per cloud, for FPS. Registers hold no more than 8192.
  Size sorted_scatter = 4097;           ///< Chosen rows per cloud.
};

struct CudaOptions {
  std::optional<cudaStream_t> stream{};  ///< The application's, which must outlive the context. Otherwise it owns one.
  bool tf32 = false;                     ///< Lets cuBLAS round the factors of dense products to 10 bits.
  CudaSwitchovers switchovers{};
  int threads = 0;  ///< For work on the host, such as drawing a batch. 0 means one per core.
};

}  // namespace mrc
