#include "mrc/autodiff/adam.hpp"

#include "mrc/autodiff/matmul.hpp"
#include "support/device.hpp"
#include "support/values.hpp"

namespace mrc::test {
namespace {

constexpr double adam_rate = 0.01;

struct NaiveAdam {
  Doubles weights;
  AdamBetas betas;
  Doubles first = Doubles(weights.size()), second = first;
  int steps = 0;

  void step(const Doubles& gradient) {
    ++steps;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      first[i] = betas.first * first[i] + (1 - betas.first) * gradient[i];
      second[i] = betas.second * second[i] + (1 - betas.second) * gradient[i] * gradient[i];
      weights[i] -= adam_rate * first[i] / (1 - std::pow(betas.first, steps)) /
                    (std::sqrt(second[i] / (1 - std::pow(betas.second, steps))) + 1e-8);
    }
  }
};

/// Minimises sum(g * (a b)) over a and b, with a new g in each step, in which group 1 rests for a while.
void check_adam(Device& device, Size groups, Size sharing, Size rows, Size depth, Size cols, AdamBetas betas) {
  INFO(groups << " of " << rows << " x " << depth << " x " << cols << ", beta1 " << betas.first);
  Random random(7);
  Parameters<Device> parameters(device);
  const Matrix<float> a = parameters.add("a", groups / sharing * rows, depth, 1),
                      b = parameters.add("b", groups * depth, cols, 1);
  parameters.randomise(random);
  const Floats a_start = to_host(device, a.data, a.size()), b_start = to_host(device, b.data, b.size());
  NaiveAdam naive_a{{a_start.begin(), a_start.end()}, betas}, naive_b{{b_start.begin(), b_start.end()}, betas};
  Adam adam(device, {&parameters}, betas);
  adam.set_rate(0, adam_rate);
  Tape tape(device);

  for (int step = 0; step < 6; ++step) {
    Floats g = random.normals<float>(groups * rows * cols);
    if (groups > 1 && step >= 1 && step <= 3) std::fill_n(&g[rows * cols], rows * cols, 0.0F);
    Doubles a_gradient(a.size()), b_gradient;
    for (Size group = 0; group < groups; ++group) {
      const Size a_at = group / sharing * rows * depth;
      const float* g_at = &g[group * rows * cols];
      const Doubles share = naive_product(g_at, &naive_b.weights[group * depth * cols], rows, cols, depth, false, true);
      for (Size i = 0; i < rows * depth; ++i) a_gradient[a_at + i] += share[i];
      for (const double value : naive_product(&naive_a.weights[a_at], g_at, depth, rows, cols, true))
        b_gradient.push_back(value);
    }
    naive_a.step(a_gradient);
    naive_b.step(b_gradient);
    tape.reset();
    adam.minimise(matmul(tape.variable(a), tape.variable(b), {.groups = groups, .sharing = sharing}) *
                  tape.upload(g.data(), groups * rows, cols));
  }
  REQUIRE(adam.steps() == 6);
  require_close(to_host(device, a.data, a.size()), naive_a.weights, 2e-5);
  require_close(to_host(device, b.data, b.size()), naive_b.weights, 2e-5);
}

}  // namespace

TEST_CASE("Adam matches the reference, fused into the product or not") {
  on_each_device([](Device& device) {
    check_adam(device, 6, 3, 1, 32, 32, {0, 0.7});
    check_adam(device, 4, 2, 5, 17, 33, {0, 0.7});
    check_adam(device, 1, 1, 32, 9, 3, {});
    check_adam(device, 1, 1, 33, 9, 31, {});
    check_adam(device, 4, 2, 2, 5, 19, {0.9, 0.999});
  });
}

TEST_CASE("a weight that two ops use is updated once, after both") {
  Device device;
  Parameters<Device> parameters(device);
  const Matrix<float> w = parameters.add("w", 1, 1);
  parameters.load({{"w", {1, 1, {1}}}});
  Adam adam(device, {&parameters});
  adam.set_rate(0, 0.25);
  Tape tape(device);
  adam.minimise(matmul(tape.filled(1, 1, -3), tape.variable(w)) + matmul(tape.filled(1, 1, 1), tape.variable(w)));
  REQUIRE(to_host(device, w.data, 1)[0] == Approx(1.25));
}

}  // namespace mrc::test
