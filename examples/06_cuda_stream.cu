// mrc's kernels between an application's own, on its stream and its device memory, with no copy and no wait.

#include <iostream>
#include <stdexcept>

#include "mrc/cuda.cuh"

constexpr int count = 1024;

__global__ void helix_kernel(float4* points) {
  const float angle = 0.01F * static_cast<float>(threadIdx.x);
  points[threadIdx.x] = {cosf(angle), sinf(angle), angle, 0};
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

int main() try {
  cudaStream_t stream = nullptr;
  float4* helix = nullptr;
  mrc::Index* samples = nullptr;
  check(cudaStreamCreate(&stream));
  check(cudaMalloc(&helix, count * sizeof(float4)));
  check(cudaMallocManaged(&samples, 2 * sizeof(mrc::Index)));
  {
    mrc::Cuda cuda(stream);  // The stream must outlive it.
    helix_kernel<<<1, count, 0, stream>>>(helix);
    cuda.farthest_points(mrc::points(reinterpret_cast<const float*>(helix), count, 4), 2, 0, samples);
    check(cudaStreamSynchronize(stream));
    std::cout << "farthest from point 0: point " << samples[1] << '\n';
  }
  check(cudaFree(samples));
  check(cudaFree(helix));
  check(cudaStreamDestroy(stream));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
