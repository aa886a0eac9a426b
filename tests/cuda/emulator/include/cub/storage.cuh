#pragma once

#include <cuda_runtime.h>

#include <utility>

namespace mrc::emulator {

/// CUB's protocol: without storage, say how much is needed; with it, overwrite it and do the work.
inline cudaError_t with_storage(void* storage, std::size_t& bytes, std::int64_t count, cudaStream_t stream, Work work) {
  const std::size_t needed = 256 + count / 8;
  if (storage == nullptr) {
    bytes = needed;
    return cudaSuccess;
  }
  if (bytes < needed || !on_device(storage, needed)) return cudaErrorInvalidValue;
  enqueue(stream, [=] { poison(storage, needed); }, Counted::no);
  enqueue(stream, std::move(work));
  return cudaPeekAtLastError();  // Like CUB, this also reports an earlier failure that nobody has read.
}

}  // namespace mrc::emulator
