#pragma once

#include <cub/storage.cuh>
#include <numeric>

namespace cub {

struct DeviceScan {
  template <class T>  // NOLINTNEXTLINE(readability-identifier-naming): the name is CUB's.
  static cudaError_t ExclusiveSum(void* storage, std::size_t& bytes, const T* in, T* out, std::int64_t count,
                                  cudaStream_t stream) {
    return mrc::emulator::with_storage(storage, bytes, count, stream,
                                       [=] { std::exclusive_scan(in, in + count, out, T{0}); });
  }
};

}  // namespace cub
