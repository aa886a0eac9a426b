#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "mrc/cuda/stream.cuh"

namespace mrc::detail::gpu {

/// A ring of pinned blocks that uploads pass through, so that the host goes on while the stream is busy. The host waits
/// only when it is a whole ring ahead.
class Staging {
 public:
  static constexpr Size block_bytes = Size{4} << 20, block_count = 16;

  void upload(cudaStream_t stream, std::span<const std::byte> host, std::byte* data) {
    while (!host.empty()) {
      if (used_ == block_bytes) turn(stream);
      if (blocks_[current_].bytes == nullptr) blocks_[current_] = new_block();
      std::byte* const staged = blocks_[current_].bytes.get() + used_;
      const Size bytes = std::min<Size>(std::ssize(host), block_bytes - used_);
      std::copy_n(host.data(), bytes, staged);
      MRC_CUDA_CHECK(cudaMemcpyAsync(data, staged, bytes, cudaMemcpyHostToDevice, stream));
      used_ += round_up(bytes, alignment);
      host = host.subspan(bytes);
      data += bytes;
    }
  }

  /// For when the stream has been waited for. Work that waits often then never pins more than the first blocks.
  void rewind() { current_ = used_ = 0; }

 private:
  static constexpr Size alignment = 256;

  struct Block {
    Owned<std::byte*, cudaFreeHost> bytes;
    Owned<cudaEvent_t, cudaEventDestroy> copied;
  };

  static Block new_block() {
    Block block;
    MRC_CUDA_CHECK(cudaEventCreateWithFlags(std::out_ptr(block.copied), cudaEventDisableTiming));
    MRC_CUDA_CHECK(cudaHostAlloc(std::out_ptr(block.bytes), block_bytes, cudaHostAllocDefault));
    return block;
  }

  void turn(cudaStream_t stream) {
    MRC_CUDA_CHECK(cudaEventRecord(blocks_[current_].copied.get(), stream));
    const Size next = (current_ + 1) % block_count;
    if (blocks_[next].copied != nullptr) MRC_CUDA_CHECK(cudaEventSynchronize(blocks_[next].copied.get()));
    current_ = next;
    used_ = 0;
  }

  std::array<Block, block_count> blocks_;
  Size current_ = 0, used_ = 0;
};

}  // namespace mrc::detail::gpu
