#pragma once

#include <dlfcn.h>

#include "mrc/engine/engine.hpp"
#include "paths.hpp"

namespace mrc::cli {

/// Alone in cpu_engine.cpp, so that a change to the command does not compile the networks again.
std::unique_ptr<Engine> open_cpu_engine(int threads);

/// Throws mrc::Error if the device cannot be used.
inline std::unique_ptr<Engine> open_engine(Device device, int threads) {
  // "auto" keeps to the CPU, since a GPU that takes one scan at a time is seldom quicker.
  if (device != Device::cuda) return open_cpu_engine(threads);

  // CUDA is a module that is opened only on request, because loading cuBLAS takes 80 ms and 200 MB.
  const fs::path module = installed("lib/mrc/cuda_engine.so");
  if (!fs::exists(module)) throw Error("CUDA is not available: this mrc was built without it");
  void* const library = dlopen(module.c_str(), RTLD_NOW);
  void* const make = library != nullptr ? dlsym(library, "mrc_new_cuda_engine") : nullptr;
  if (make == nullptr) throw Error(std::string("CUDA is not available: ") + dlerror());
  return std::unique_ptr<Engine>(reinterpret_cast<Engine* (*)()>(make)());
}

}  // namespace mrc::cli
