#include "mrc/autodiff/rowwise.hpp"

#include <numeric>

#include "mrc/autodiff/muon.hpp"
#include "support/device.hpp"
#include "support/values.hpp"

namespace mrc::test {

TEST_CASE("ops on whole rows, and their gradients, match the reference") {
  on_each_device([](Device& device) {
    for (const Size cols : {1, 15, 31, 32, 33, 96}) {
      INFO(cols << " columns");
      constexpr Size rows = 6;
      Random random(cols);
      const Floats x = random.normals<float>(rows * cols), g = random.normals<float>(rows * cols),
                   far = random.normals<float>(2 * cols);
      Doubles normalised, shares, share_slopes, normal_slopes, tops(2 * cols, -INFINITY), top_slopes(rows * cols);
      for (Size row = 0; row < rows; ++row) {
        const float *values = &x[row * cols], *slopes = &g[row * cols];
        const double size = std::sqrt(std::inner_product(values, values + cols, values, 0.0) / cols + 1e-6);
        const double along = std::inner_product(values, values + cols, slopes, 0.0) / cols;
        const double nearness = std::array{0, 4, 12}[row / 2];
        Doubles weights(cols);
        for (Size j = 0; j < cols; ++j) weights[j] = std::exp(values[j] - nearness * far[row % 2 * cols + j]);
        const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
        const double mean_slope = std::inner_product(weights.begin(), weights.end(), slopes, 0.0) / total;
        for (Size j = 0; j < cols; ++j) {
          normalised.push_back(values[j] / size);
          normal_slopes.push_back(slopes[j] / size - values[j] * along / std::pow(size, 3));
          shares.push_back(weights[j] / total);
          share_slopes.push_back(shares.back() * (slopes[j] - mean_slope));
          tops[row / 3 * cols + j] = std::max<double>(tops[row / 3 * cols + j], values[j]);
        }
      }
      for (Size i = 0; i < rows * cols; ++i) {
        const Size top = i / (3 * cols) * cols + i % cols;
        top_slopes[i] = x[i] == tops[top] ? g[top] : 0;
      }

      Tape tape(device);
      const Var<Device> input = tape.upload(x.data(), rows, cols);
      const auto check = [&](Var<Device> output, const Doubles& values, const Doubles& slopes) {
        require_close(to_host(output), values);
        tape.backward(output * tape.upload(g.data(), output.rows, cols), {&input, 1});
        if (cols > 1)
          require_close(to_host(tape.gradient(input)), slopes, 5e-5);  // One column has no slope to compare.
      };
      check(normalise_rows(input), normalised, normal_slopes);
      check(softmax_rows(input, tape.upload(far.data(), 2, cols)), shares, share_slopes);
      check(max_rows(input, 3), tops, top_slopes);
    }
  });
}

TEST_CASE("orthogonalising evens out a matrix's singular values and keeps its directions") {
  Device device;
  Tape tape(device);
  const Floats x{0, 9, 0, -1, 0, 0};
  for (const Size rows : {2, 3}) {
    const Floats y = to_host(orthogonalise(tape.upload(x.data(), rows, 6 / rows)));
    // As 2 x 3 the singular values are 9 and 1; as 3 x 2 there is only one.
    const double length = rows == 2 ? y[1] : std::hypot(y[1], y[3]);
    REQUIRE(length == Approx(0.95).margin(0.3));
    REQUIRE(y[3] / y[1] == (rows == 2 ? Approx(-1).margin(0.6) : Approx(-1.0 / 9)));
    REQUIRE(y[0] == 0);
  }
}

TEST_CASE("matrices that are orthogonalised together each follow the Newton-Schulz polynomial") {
  Device device;
  Tape tape(device);
  const auto polynomial = [](double x) {
    for (int step = 0; step < 5; ++step) x = 3.4445 * x - 4.7750 * std::pow(x, 3) + 2.0315 * std::pow(x, 5);
    return x;
  };
  // Each matrix has two entries, in rows and columns of their own, which are therefore its singular values.
  const std::vector<std::array<double, 2>> entries{{3, -4}, {1e-5, 2e-6}, {0, 0}};
  for (const auto& [rows, cols] : std::vector<std::array<Size, 2>>{{2, 3}, {3, 2}, {3, 3}}) {
    Floats x(entries.size() * rows * cols);
    Doubles expected(x.size());
    for (Size i = 0; i < std::ssize(entries); ++i) {
      for (const Size row : {0, 1}) {
        const Size at = (i * rows + row) * cols + 1 - row;
        x[at] = static_cast<float>(entries[i][row]);
        expected[at] = x[at] == 0 ? 0 : polynomial(x[at] / std::hypot(entries[i][0], entries[i][1]));
      }
    }
    const Size count = std::ssize(entries);
    require_close(to_host(orthogonalise(tape.upload(x.data(), count * rows, cols), count)), expected, 1e-4);
  }
}

}  // namespace mrc::test
