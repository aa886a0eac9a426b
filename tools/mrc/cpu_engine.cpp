#include "mrc/cpu/cpu.hpp"
#include "mrc/engine/make_engine.hpp"

namespace mrc::cli {

std::unique_ptr<Engine> open_cpu_engine(int threads) { return make_engine<Cpu>(threads); }

}  // namespace mrc::cli
