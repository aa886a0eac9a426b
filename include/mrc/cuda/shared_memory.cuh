#pragma once

#include <cuda_runtime.h>

namespace mrc::detail::gpu {

/// The block's shared memory, uninitialised. The launch asks for sizeof(Layout) bytes of it.
template <class Layout>
__device__ Layout& shared_memory() {
  extern __shared__ __align__(16) unsigned char shared_bytes[];
  return *reinterpret_cast<Layout*>(shared_bytes);
}

}  // namespace mrc::detail::gpu
