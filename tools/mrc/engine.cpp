#include <dlfcn.h>

#include "engine_on.hpp"
#include "mrc/cpu/cpu.hpp"
#include "paths.hpp"

namespace mrc::cli {
namespace {

/// CUDA is a module that is opened only on request, because loading cuBLAS takes 80 ms and 200 MB.
std::unique_ptr<Engine> open_cuda_engine() {
  const fs::path module = installed("lib/mrc/cuda_engine.so");
  if (!fs::exists(module)) throw Error("CUDA is not available: this mrc was built without it");
  void* const library = dlopen(module.c_str(), RTLD_NOW);
  void* const make = library != nullptr ? dlsym(library, "mrc_new_cuda_engine") : nullptr;
  if (make == nullptr) throw Error(std::string("CUDA is not available: ") + dlerror());
  return std::unique_ptr<Engine>(reinterpret_cast<decltype(&mrc_new_cuda_engine)>(make)());
}

}  // namespace

std::unique_ptr<Engine> open_engine(const CommonOptions& options) {
  // "auto" keeps to the CPU until tools/gpu-check has passed on a real GPU.
  if (options.device == Device::cuda) return open_cuda_engine();
  return std::make_unique<EngineOn<Cpu>>(options.threads);
}

}  // namespace mrc::cli
