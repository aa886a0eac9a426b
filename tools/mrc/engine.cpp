#include "engine.hpp"

#include "mrc/cpu/cpu.hpp"

namespace mrc::cli {

std::unique_ptr<Engine> open_engine(Device device, int threads) {
  if (device == Device::cuda) throw Error("this mrc was built without CUDA; use --device cpu");
  return std::make_unique<EngineOn<Cpu>>(threads);
}

}  // namespace mrc::cli
