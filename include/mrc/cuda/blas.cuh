#pragma once

#include <cublas_v2.h>

#include <cstddef>

#include "mrc/core/product.hpp"
#include "mrc/cuda/memory.cuh"

namespace mrc::detail::gpu {

/// A cuBLAS handle with a workspace of its own, which makes its results repeat and keeps it from allocating.
class Blas {
 public:
  Blas(const DeviceMemory& memory, bool tf32) : workspace_(memory, workspace_bytes) {
    cublasHandle_t handle = nullptr;
    MRC_CUDA_CHECK(cublasCreate(&handle));
    handle_.reset(handle);
    MRC_CUDA_CHECK(cublasSetMathMode(handle, tf32 ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH));
  }

  /// One group, without bias or activation.
  void multiply(cudaStream_t stream, const Product<float>& p) {
    cublasHandle_t handle = handle_.get();
    MRC_CUDA_CHECK(cublasSetStream(handle, stream));  // This also drops the workspace.
    MRC_CUDA_CHECK(cublasSetWorkspace(handle, workspace_.data(), workspace_bytes));
    // cuBLAS reads a row-major matrix as its transpose, so it is asked for out' = b' a'.
    const float one = 1, zero = 0;
    const cublasOperation_t a_operation = p.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasOperation_t b_operation = p.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N;
    const Size a_stride = p.transpose_a ? p.rows : p.depth, b_stride = p.transpose_b ? p.depth : p.cols;
    MRC_CUDA_CHECK(cublasSgemm_64(handle, b_operation, a_operation, p.cols, p.rows, p.depth, &one, p.b, b_stride, p.a,
                                  a_stride, &zero, p.out, p.cols));
  }

 private:
  static constexpr Size workspace_bytes = Size{32} << 20;  // What NVIDIA recommends for Hopper.

  Buffer<std::byte> workspace_;
  Owned<cublasHandle_t, cublasDestroy> handle_;
};

}  // namespace mrc::detail::gpu
