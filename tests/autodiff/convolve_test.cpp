#include "mrc/autodiff/convolve.hpp"

#include <functional>

#include "support/device.hpp"
#include "support/sparse_cells.hpp"

namespace mrc::test {
namespace {

/// The tap through which a cell reads another, or -1, from their coordinates alone.
using TapBetween = std::function<Size(const CellIndex& out, const CellIndex& in)>;

Size tap_to_neighbour(const CellIndex& out, const CellIndex& in) {
  const int x = in[0] - out[0], y = in[1] - out[1], z = in[2] - out[2];
  return std::max({std::abs(x), std::abs(y), std::abs(z)}) > 1 ? -1 : 9 * (x + 1) + 3 * (y + 1) + z + 1;
}

Size tap_to_child(const CellIndex& parent, const CellIndex& child) {
  const int x = child[0] - 2 * parent[0], y = child[1] - 2 * parent[1], z = child[2] - 2 * parent[2];
  return std::min({x, y, z}) < 0 || std::max({x, y, z}) > 1 ? -1 : 4 * x + 2 * y + z;
}

/// Compares a convolution and its gradients with sums over all pairs of cells.
void check_convolution(Tape<Device>& tape, const Stencil& stencil, const std::vector<CellIndex>& to,
                       const std::vector<CellIndex>& from, const TapBetween& tap_between, Size inputs, Size outputs) {
  const Size rows = std::ssize(to), taps = stencil.forward.taps;
  Random random(rows);
  const Floats x = random.normals<float>(std::ssize(from) * inputs), w = random.normals<float>(taps * inputs * outputs);
  const Floats bias = random.normals<float>(outputs), residual = random.normals<float>(rows * outputs);
  const Floats g = random.normals<float>(rows * outputs);

  Doubles sums(residual.begin(), residual.end()), by_x(x.size()), by_w(w.size());
  for (Size i = 0; i < rows * outputs; ++i) sums[i] += bias[i % outputs];
  for (Size row = 0; row < rows; ++row) {
    for (Size source = 0; source < std::ssize(from); ++source) {
      const Size tap = tap_between(to[row], from[source]);
      for (Size k = 0; tap >= 0 && k < inputs * outputs; ++k) {
        const Size in = source * inputs + k / outputs, out = row * outputs + k % outputs;
        const Size weight = tap * inputs * outputs + k;
        sums[out] += double{x[in]} * w[weight];
        by_x[in] += double{g[out]} * w[weight];
        by_w[weight] += double{g[out]} * x[in];
      }
    }
  }

  const std::array wanted{tape.upload(x.data(), std::ssize(from), inputs),
                          tape.upload(w.data(), taps * inputs, outputs)};
  Epilogue<Device> epilogue{tape.upload(bias.data(), 1, outputs), tape.upload(residual.data(), rows, outputs)};
  const Var<Device> out = convolve(wanted[0], wanted[1], stencil, epilogue);
  require_close(to_host(out), sums);
  tape.backward(out * tape.upload(g.data(), rows, outputs), wanted);
  require_close(to_host(tape.gradient(wanted[0])), by_x);
  require_close(to_host(tape.gradient(wanted[1])), by_w);

  epilogue.leaky = true;
  for (double& sum : sums) sum = leaky(sum);
  require_close(to_host(convolve(wanted[0], wanted[1], stencil, epilogue)), sums);
}

}  // namespace

TEST_CASE("a level's neighbour table, made from its parents', is what a search finds") {
  on_each_device([](Device& device) {
    Tape tape(device);
    const TwoLevels levels(wavy_sheet(400, 6));
    std::vector<Index> expected(levels.cells().size() * neighbourhood, no_index);
    for (Size row = 0; row < std::ssize(levels.cells()); ++row) {
      for (Index other = 0; other < std::ssize(levels.cells()); ++other) {
        const Size tap = tap_to_neighbour(levels.cells()[row], levels.cells()[other]);
        if (tap >= 0) expected[row * neighbourhood + tap] = other;
      }
    }
    REQUIRE(to_host(device, levels.on(tape).neighbours, std::ssize(expected)) == expected);
  });
}

TEST_CASE("sparse convolutions and their gradients match the reference") {
  on_each_device([](Device& device) {
    Tape tape(device);
    // One cell, a few, and more than a tile or a run of them.
    for (const auto [count, inputs, outputs] : {std::array<Size, 3>{1, 16, 48}, {33, 48, 16}, {330, 16, 16}}) {
      INFO(count << " points, " << inputs << " to " << outputs << " features");
      tape.reset();
      const TwoLevels levels(wavy_sheet(count, std::sqrt(count) / 2));
      const CellLevel level = levels.on(tape);
      check_convolution(tape, level.around(), levels.cells(), levels.cells(), tap_to_neighbour, inputs, outputs);
      check_convolution(tape, level.to_parents(), levels.parents(), levels.cells(), tap_to_child, inputs, outputs);
      const auto tap_to_parent = [](const CellIndex& child, const CellIndex& parent) {
        return tap_to_child(parent, child);
      };
      check_convolution(tape, level.from_parents(), levels.cells(), levels.parents(), tap_to_parent, inputs, outputs);
      const auto tap_to_itself = [](const CellIndex& a, const CellIndex& b) { return a == b ? 0 : -1; };
      check_convolution(tape, Stencil::pointwise(level.rows), levels.cells(), levels.cells(), tap_to_itself, inputs,
                        outputs);
    }
  });
}

TEST_CASE("a sparse convolution takes no rows, and refuses what does not fit") {
  on_each_device([](Device& device) {
    Tape tape(device);
    const Var<Device> none = tape.filled(0, 16, 1), weights = tape.filled(16, 32, 1);
    tape.backward(convolve(none, weights, Stencil::pointwise(0)), {&weights, 1});
    REQUIRE(to_host(tape.gradient(weights)) == Floats(weights.size(), 0));
    REQUIRE_THROWS_WITH(convolve(tape.filled(2, 16, 1), weights, Stencil::pointwise(3)), Catch::Contains("3 rows"));
    REQUIRE_THROWS_WITH(convolve(tape.filled(3, 8, 1), tape.filled(8, 16, 1), Stencil::pointwise(3)),
                        Catch::Contains("multiples of 16"));
  });
}

TEST_CASE("kept flags are numbered in order") {
  on_each_device([](Device& device) {
    for (const Size count : {0, 1, 31, 32, 33, 257}) {
      Random random(count);
      const std::vector<Index> flags = random_indices(random, count, 3);
      std::vector<Index> expected = flags;
      Index kept = 0;
      for (Index& flag : expected) flag = flag != 0 ? kept++ : no_index;
      const Buffer<Index> buffer = to_backend(device, flags);
      REQUIRE(device.number_kept(buffer.data(), count) == kept);
      REQUIRE(to_host(device, buffer) == expected);
    }
  });
}

}  // namespace mrc::test
