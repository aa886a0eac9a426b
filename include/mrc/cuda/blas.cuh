#pragma once

#include <cublas_v2.h>

#include <algorithm>
#include <cstddef>
#include <memory>

#include "mrc/core/product.hpp"
#include "mrc/cuda/memory.cuh"

namespace mrc::detail::gpu {

/// A cuBLAS handle. Each product gets a workspace, which makes its results repeat and keeps cuBLAS from allocating.
class Blas {
 public:
  explicit Blas(bool tf32) {
    MRC_CUDA_CHECK(cublasCreate(std::out_ptr(handle_)));
    MRC_CUDA_CHECK(cublasSetMathMode(handle_.get(), tf32 ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH));
  }

  /// One group, without bias or activation.
  void multiply(cudaStream_t stream, Scratch& scratch, const Product<float>& p) {
    cublasHandle_t handle = handle_.get();
    const Size bytes = workspace_bytes(p);
    MRC_CUDA_CHECK(cublasSetStream(handle, stream));  // This also drops the workspace.
    MRC_CUDA_CHECK(cublasSetWorkspace(handle, scratch.take<std::byte>(bytes), bytes));
    // cuBLAS reads a row-major matrix as its transpose, so it is asked for out' = b' a'.
    const float one = 1, zero = 0;
    const cublasOperation_t a_operation = p.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasOperation_t b_operation = p.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N;
    const Size a_stride = p.transpose_a ? p.rows : p.depth, b_stride = p.transpose_b ? p.depth : p.cols;
    MRC_CUDA_CHECK(cublasSgemm_64(handle, b_operation, a_operation, p.cols, p.rows, p.depth, &one, p.b, b_stride, p.a,
                                  a_stride, &zero, p.out, p.cols));
  }

 private:
  /// Room for the partial sums of a depth that is shared between blocks, up to what NVIDIA recommends for Hopper.
  static Size workspace_bytes(const Product<float>& p) {
    constexpr Size least = Size{1} << 20, most = Size{32} << 20, shortest_part = 64;
    return std::clamp(p.rows * p.cols * Size{sizeof(float)} * ceil_div(p.depth, shortest_part), least, most);
  }

  Owned<cublasHandle_t, cublasDestroy> handle_;
};

}  // namespace mrc::detail::gpu
