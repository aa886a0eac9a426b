#include <cublas_v2.h>

#include <algorithm>

#include "state.hpp"

using namespace mrc::emulator;

struct EmulatedBlas {
  cudaStream_t stream = nullptr;
  cublasMath_t mode = CUBLAS_DEFAULT_MATH;
  bool has_workspace = false;
};

namespace {

/// A column-major matrix after its operation.
struct Factor {
  const float* data;
  std::int64_t rows, cols, leading;
  bool transposed = false;

  bool valid() const {
    const std::int64_t height = transposed ? cols : rows, width = transposed ? rows : cols;
    if (height < 0 || width < 0 || leading < std::max<std::int64_t>(height, 1)) return false;
    return height * width == 0 || on_device(data, ((width - 1) * leading + height) * sizeof(float));
  }

  float operator()(std::int64_t row, std::int64_t col) const {
    return transposed ? data[row * leading + col] : data[col * leading + row];
  }
};

void multiply(float alpha, const Factor& a, const Factor& b, float beta, float* c, std::int64_t ldc) {
  for (std::int64_t col = 0; col < b.cols; ++col) {
    std::vector<float> sums(a.rows);
    for (std::int64_t k = 0; k < a.cols; ++k) {
      for (std::int64_t row = 0; row < a.rows; ++row) sums[row] += a(row, k) * b(k, col);
    }
    float* const out = c + col * ldc;
    for (std::int64_t row = 0; row < a.rows; ++row) out[row] = alpha * sums[row] + (beta == 0 ? 0 : beta * out[row]);
  }
}

}  // namespace

const char* cublasGetStatusString(cublasStatus_t status) {
  return status == CUBLAS_STATUS_INVALID_VALUE ? "an unsupported value or parameter was passed to the function"
                                               : "emulated failure";
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  if (refuse_in_capture() != cudaSuccess) return CUBLAS_STATUS_NOT_INITIALIZED;
  *handle = new EmulatedBlas;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  delete handle;
  return cudaDeviceSynchronize() == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  handle->mode = mode;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  handle->has_workspace = false;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, std::size_t bytes) {
  handle->has_workspace = on_device(workspace, bytes) && reinterpret_cast<std::uintptr_t>(workspace) % 256 == 0;
  return handle->has_workspace ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasSgemm_64(cublasHandle_t handle, cublasOperation_t a_operation, cublasOperation_t b_operation,
                              std::int64_t m, std::int64_t n, std::int64_t k, const float* alpha, const float* a,
                              std::int64_t lda, const float* b, std::int64_t ldb, const float* beta, float* c,
                              std::int64_t ldc) {
  const Factor left{a, m, k, lda, a_operation == CUBLAS_OP_T}, right{b, k, n, ldb, b_operation == CUBLAS_OP_T};
  if (!left.valid() || !right.valid() || !Factor{c, m, n, ldc}.valid()) return CUBLAS_STATUS_INVALID_VALUE;
  // Without a workspace, cuBLAS allocates one.
  if (!handle->has_workspace && refuse_in_capture() != cudaSuccess) return CUBLAS_STATUS_EXECUTION_FAILED;
  if (handle->mode == CUBLAS_TF32_TENSOR_OP_MATH) ++DeviceLock().counters.tf32_products;
  const cudaError_t queued =
      enqueue(handle->stream, [=, alpha = *alpha, beta = *beta] { multiply(alpha, left, right, beta, c, ldc); });
  return queued == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}
