#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#include "c_interface/c_interface.hpp"
#include "feature_rows.hpp"
#include "limits.hpp"
#include "mrc/cpu/cpu.hpp"
#include "rows.hpp"

namespace mrc::bench {
namespace {

/// On the same points as `time_kernel`. Chamfer is only its two searches.
void time_nanoflann(benchmark::State& state, const Kernel& kernel) {
  constexpr Size leaf_size = 24;  // The best of 6 to 40, for each k and size.
  const Size size = state.range(0);
  const std::vector<float> xyz = kernel_inputs(size);
  std::vector<float> distances(size * kernel.k);
  std::vector<Index> indices(size * kernel.k);
  const auto search = [&](const float* queries, const float* references) {
    const Job job{queries, references, distances.data(), indices.data(), size, size, kernel.k, leaf_size, false};
    nanoflann_knn(&job);
  };
  while (state.KeepRunning()) {
    search(xyz.data(), xyz.data() + 3 * size);
    if (kernel.name == "chamfer") search(xyz.data() + 3 * size, xyz.data());
  }
}

auto on_cpu(const Kernel& kernel, int threads, Isa isa = best_isa()) {
  return [=](benchmark::State& state) {
    Cpu cpu(threads, isa);
    time_kernel(state, cpu, kernel, 1, state.range(0), false);
  };
}

void add_cpu_rows() {
  const auto add_sizes = [](const std::string& name, const auto& row) {
    add_row(name, row)->Arg(2048)->Arg(100'000)->Arg(1'000'000);
  };
  for (const Kernel& kernel : kernels()) {
    add_sizes(kernel.name + "/mrc", on_cpu(kernel, 1));
    if (kernel.name != "fps") {
      add_sizes(kernel.name + "/nanoflann", [kernel](benchmark::State& state) { time_nanoflann(state, kernel); });
      add_sizes("threaded/" + kernel.name, on_cpu(kernel, 0));
    }
    if (best_isa() > Isa::avx2) add_sizes("avx2/" + kernel.name, on_cpu(kernel, 1, Isa::avx2));
  }
  add_row("scan/chamfer", on_cpu(kernels()[0], 1))->Arg(256);
  add_row("limit/arithmetic", arithmetic_limit);
  add_row("limit/distances", distance_limit);
  add_row("limit/memory", memory_limit);
}

}  // namespace
}  // namespace mrc::bench

int main(int argc, char** argv) try {
  mrc::bench::add_rows<mrc::Cpu>({{1, 2048}, {32, 2048}});
  mrc::bench::add_cpu_rows();
  if (const char* folder = std::getenv("MRC_BENCH_FILES")) mrc::bench::add_feature_rows(folder);
  return mrc::bench::run_rows(argc, argv);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
