#include <iostream>
#include <limits>

#include "mrc/cuda.cuh"
#include "rows.hpp"

namespace mrc::bench {
namespace {

void time_scatter(benchmark::State& state, Cuda& cuda, Size clouds, Size size) {
  constexpr Size cols = 3, calls = 20;
  Random random(0);
  std::vector<Index> rows(clouds * size);
  for (Index& row : rows) row = static_cast<Index>(random.below(size));
  const auto indices = to_backend(cuda, rows);
  const auto in = to_backend(cuda, random.normals<float>(clouds * size * cols));
  const Buffer<float> out(cuda, in.size());
  const auto call = [&] { cuda.scatter({indices.data(), clouds, size, size, cols}, in.data(), out.data()); };
  time(state, cuda, [&] { cuda.replay(calls, call); }, calls);
}

/// Both sides of each of the CudaSwitchovers, by clouds and points.
void add_switchover_rows(const std::string& side, Size switchover) {
  for (const Kernel& kernel : {Kernel{"chamfer"}, {"knn16", 16}, {"fps"}, {"scatter"}}) {
    add_row("switchover/" + kernel.name + '/' + side, [=](benchmark::State& state) {
      Cuda cuda({.switchovers = {switchover, switchover, switchover}});
      if (kernel.name == "scatter") return time_scatter(state, cuda, state.range(0), state.range(1));
      time_kernel(state, cuda, kernel, state.range(0), state.range(1), true);
    })->ArgsProduct({{1, 16}, benchmark::CreateRange(2048, kernel.name == "fps" ? 8192 : 65'536, 2)});
  }
}

}  // namespace
}  // namespace mrc::bench

int main(int argc, char** argv) try {
  mrc::bench::add_rows<mrc::Cuda>({{1, 2048}, {32, 2048}, {1, 100'000}, {1, 1'000'000}});
  mrc::bench::add_switchover_rows("direct", std::numeric_limits<mrc::Size>::max());
  mrc::bench::add_switchover_rows("sorted", 0);
  return mrc::bench::run_rows(argc, argv);
} catch (const mrc::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
