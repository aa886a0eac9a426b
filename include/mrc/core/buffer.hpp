#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "mrc/core/config.hpp"

namespace mrc {

/// What a back end's `allocate` returns.
using Memory = std::unique_ptr<void, std::function<void(void*)>>;

/// An owned, uninitialised array in a back end's memory.
template <class T>
class Buffer {
 public:
  Buffer() = default;

  template <class B>
  Buffer(B& backend, Size size) : memory_(backend.allocate(size * Size{sizeof(T)})), size_(size) {}

  T* data() const { return static_cast<T*>(memory_.get()); }
  Size size() const { return size_; }

 private:
  Memory memory_;
  Size size_ = 0;
};

template <class B, class T>
Buffer<T> to_backend(B& backend, const std::vector<T>& values) {
  Buffer<T> buffer(backend, static_cast<Size>(values.size()));
  backend.upload(values.data(), buffer.size(), buffer.data());
  return buffer;
}

template <class B, class T>
std::vector<T> to_host(B& backend, const T* data, Size size) {
  std::vector<T> values(static_cast<std::size_t>(size));
  backend.download(data, size, values.data());
  return values;
}

template <class B, class T>
std::vector<T> to_host(B& backend, const Buffer<T>& buffer) {
  return to_host(backend, buffer.data(), buffer.size());
}

}  // namespace mrc
