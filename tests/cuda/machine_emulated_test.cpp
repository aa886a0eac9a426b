// What only the emulator can stage or count.

#include "cuda/agreement.cuh"
#include "cuda/cases/models.hpp"
#include "cuda/cases/networks.hpp"
#include "cuda/tally.cuh"
#include "emulator/control.hpp"

namespace mrc::test {

using emulator::counters;
using emulator::ScopedSettings;

TEST_CASE("a machine that cannot run the kernels is described in plain words", "[cuda]") {
  const auto [settings, words] = GENERATE(table<emulator::Settings, std::string>({
      {{.hardware = emulator::Hardware::no_driver}, "no NVIDIA driver is installed, or it is too old for this build"},
      {{.hardware = emulator::Hardware::no_device}, "no CUDA device was found"},
      {{.compute_capability = 70}, "device 0 has compute capability 7.0, and 7.5 or later is needed"},
  }));
  const ScopedSettings machine(settings);
  CHECK_THROWS_MATCHES(Cuda(), Error, Catch::Message("CUDA is not available: " + words));
}

TEST_CASE("running out of scratch memory is a clear error that leaks nothing", "[cuda]") {
  const ScopedSettings small({.compute_capability = 75, .memory_limit = 1 << 20});
  {
    Cuda cuda = sorting_first(true);
    const KnnCase too_large{{1}, {30'000}, 1};
    const ProductCase needs_workspace{{.rows = 20, .depth = 20, .cols = 20}};
    CHECK_THROWS_WITH(needs_workspace(cuda),
                      "CUDA: out of device memory: 1 MiB more are needed, and 0 of 1 MiB are free");
    CHECK_THROWS_WITH(too_large(cuda), Catch::StartsWith("CUDA: out of device memory"));
    check_agrees(cuda, KnnCase{{3}, {50}, 2});
  }
  CHECK(counters().bytes_in_use == 0);
}

TEST_CASE("a failed call is reported with its name and place", "[cuda]") {
  Cuda cuda;
  float host[400] = {};
  CHECK_THROWS_WITH(cuda.clear(host, 1),
                    Catch::Matches("CUDA: invalid argument .cudaMemsetAsync.* at .*memory.cuh:[0-9]+."));
  CHECK_THROWS_WITH(cuda.multiply({host, host, host, 20, 20, 20}),
                    Catch::StartsWith("cuBLAS: ") && Catch::Contains("cublasSgemm"));
  CHECK_THROWS_WITH(cuda.map(AddOne{}, Size{1} << 40, host, host), Catch::Contains("too large for one launch"));
}

TEST_CASE("products use TF32 only when asked to", "[cuda]") {
  CudaOptions options;
  const bool asked = GENERATE(false, true);
  if (asked) options.tf32 = true;
  Cuda cuda(options);
  const auto before = counters().tf32_products;
  ProductCase{{.rows = 20, .depth = 20, .cols = 20}}(cuda);
  CHECK(counters().tf32_products - before == (asked ? 1 : 0));
}

TEST_CASE("warm inversion steps allocate nothing and reuse one graph", "[cuda]") {
  Cuda cuda;
  Inverter inverter(cuda, untrained_prior(cuda), {.candidates = 1});
  inverter.start(carton_scan(fewest_points));
  const auto step = [&] { inverter.step(); };
  cuda.replay(2, step);
  const emulator::Counters warm = counters();
  cuda.replay(3, step);
  CHECK(inverter.result().steps == 5);
  CHECK(counters().allocations == warm.allocations);
  CHECK(counters().graph_instantiations == warm.graph_instantiations);
  CHECK(counters().graph_launches == warm.graph_launches + 2);
}

TEST_CASE("a graph orders only the operations that share memory, or that do not say what they touch", "[cuda]") {
  Cuda cuda;
  const auto values = to_backend(cuda, std::vector<float>{0, 0, 0, 0, 0, 0});
  const auto add_one = [&](Size from, Size to) { cuda.map(AddOne{}, 2, values.data() + to, values.data() + from); };
  const auto depth_of = [&](const auto& second) {
    cuda.replay(2, [&] {
      add_one(0, 2);
      second();
    });
    return counters().graph_depth;
  };
  CHECK(depth_of([&] { add_one(0, 4); }) == 1);
  CHECK(depth_of([&] { add_one(2, 4); }) == 2);
  CHECK(depth_of([&] { add_one(4, 0); }) == 2);
  CHECK(depth_of([&] { add_one(0, 3); }) == 2);
  CHECK(depth_of([&] {
          cuda.clear(values.data() + 4, 1);
          add_one(0, 4);
        }) == 3);
}

TEST_CASE("the paper's inversion step stays within its budget of nodes", "[cuda]") {
  Cuda cuda;
  PaperSettings model = small_model();  // The paper's levels and layers, only narrower.
  model.widths.assign(7, 4);
  model.degrees = {1, 2, 2, 2, 2, 2, 3};
  model.point_widths.assign(5, 17);
  Inverter inverter(cuda, untrained_prior(cuda, model), {.candidates = 1});
  inverter.start(carton_scan(fewest_points));
  cuda.replay(2, [&] { inverter.step(); });
  CHECK(counters().graph_nodes <= 457);
  CHECK(counters().graph_depth <= 150);
}

TEST_CASE("uploading and freeing do not wait, and freed memory is used again", "[cuda]") {
  Cuda cuda;
  const std::vector<float> values(1000);
  to_backend(cuda, values);
  const emulator::Counters warm = counters();
  for (int time = 0; time < 3; ++time) to_backend(cuda, values);
  CHECK(counters().waits == warm.waits);
  CHECK(counters().allocations == warm.allocations);
  CHECK(counters().launches == warm.launches + 3);
  CHECK(counters().bytes_copied == warm.bytes_copied + 12'000);
}

TEST_CASE("the Hilbert curve visits every cell once, each beside the last", "[cuda]") {
  constexpr int bits = 4, side = 1 << bits, cells = side * side * side;
  std::vector<std::array<int, 3>> path(cells, {-side, -side, -side});
  for (int i = 0; i < cells; ++i) {
    const std::array<int, 3> place{i % side, i / side % side, i / side / side};
    unsigned cell[3];
    std::ranges::copy(place, cell);
    path.at(detail::gpu::hilbert_position(cell, bits)) = place;
  }
  const auto apart = [](const auto& a, const auto& b) {
    return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]) != 1;
  };
  CHECK(std::ranges::adjacent_find(path, apart) - path.begin() == cells);
}

TEST_CASE("the spatial index takes memory in proportion to the points", "[cuda]") {
  constexpr Size size = 5000, bytes_per_point = 44;
  Cuda cuda = sorting_first(true);
  KnnCase{{1}, {size}, 1}(cuda);
  CHECK(counters().bytes_in_use > 16 * size);
  CHECK(counters().bytes_in_use < bytes_per_point * size);
}

}  // namespace mrc::test
