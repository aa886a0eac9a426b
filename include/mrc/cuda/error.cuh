#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <string>

#include "mrc/core/error.hpp"

namespace mrc {

/// A failure of CUDA or cuBLAS, including a missing driver or device and exhausted device memory.
class CudaError : public Error {
 public:
  using Error::Error;
};

namespace detail::gpu {

inline std::string explain(cudaError_t status) {
  switch (status) {
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
      return "no NVIDIA driver is installed, or it is too old for this build";
    case cudaErrorNoDevice:
      return "no CUDA device was found";
    case cudaErrorMemoryAllocation:
      return "out of device memory";
    default:
      return cudaGetErrorString(status);
  }
}

/// The runtime keeps a failure until it is read, and cuBLAS and CUB would report it again as their own.
inline void forget_failure() { static_cast<void>(cudaGetLastError()); }

inline void check(cudaError_t status, const char* call, const char* file, int line) {
  if (status == cudaSuccess) return;
  forget_failure();
  throw CudaError(join("CUDA: ", explain(status), " (", call, " at ", file, ":", line, ")"));
}

inline void check(cublasStatus_t status, const char* call, const char* file, int line) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  forget_failure();
  const bool memory = status == CUBLAS_STATUS_ALLOC_FAILED;
  const std::string reason = memory ? explain(cudaErrorMemoryAllocation) : cublasGetStatusString(status);
  throw CudaError(join("cuBLAS: ", reason, " (", call, " at ", file, ":", line, ")"));
}

}  // namespace detail::gpu
}  // namespace mrc

#define MRC_CUDA_CHECK(call) ::mrc::detail::gpu::check((call), #call, __FILE__, __LINE__)
