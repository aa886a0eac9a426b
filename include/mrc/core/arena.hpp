#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "mrc/core/buffer.hpp"

namespace mrc {

/// Hands out a back end's memory in order and takes it all back at once. It keeps its blocks, so work that is
/// repeated allocates only the first time and sees the same addresses every time.
template <class B>
class Arena {
 public:
  explicit Arena(B& backend) : backend_(&backend) {}

  template <class T>
  MRC_NOINLINE T* take(Size count) {
    const Size bytes = round_up(count * Size{sizeof(T)}, alignment);
    while (current_ < blocks_.size() && used_ + bytes > blocks_[current_].size()) {
      ++current_;
      used_ = 0;
    }
    if (current_ == blocks_.size()) blocks_.emplace_back(*backend_, std::max(bytes, block_bytes));
    used_ += bytes;
    return reinterpret_cast<T*>(blocks_[current_].data() + used_ - bytes);
  }

  void reset() {
    current_ = 0;
    used_ = 0;
  }

 private:
  static constexpr Size alignment = 256;
  // One block holds the largest inversion step of the paper's model, whose size varies with the mask.
  static constexpr Size block_bytes = Size{64} << 20;

  B* backend_;
  std::vector<Buffer<std::byte>> blocks_;
  std::size_t current_ = 0;
  Size used_ = 0;
};

}  // namespace mrc
