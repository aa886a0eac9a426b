#pragma once

#include <functional>
#include <vector>

#include "mrc/autodiff/rearrange.hpp"
#include "mrc/cpu/cpu.hpp"
#include "support/values.hpp"

namespace mrc::test {

using Exact = BasicCpu<double>;
using ExactVar = Var<Exact>;
using Scalar = std::function<ExactVar(Tape<Exact>&)>;

/// Compares the tape's gradient of `loss` with central differences, at up to 24 entries of each matrix.
inline void check_gradients(Exact& cpu, const std::vector<Matrix<double>>& matrices, const Scalar& loss) {
  Tape tape(cpu);
  const auto evaluate = [&](double& entry, double shift) {
    const double kept = std::exchange(entry, entry + shift);
    tape.reset();
    const double value = loss(tape).data[0];
    entry = kept;
    return value;
  };
  std::vector<ExactVar> variables;
  variables.reserve(matrices.size());
  for (const Matrix<double>& matrix : matrices) variables.push_back(tape.variable(matrix));
  tape.backward(loss(tape), variables);
  std::vector<Doubles> gradients;
  gradients.reserve(matrices.size());
  for (const ExactVar& variable : variables) gradients.push_back(to_host(tape.gradient(variable)));

  constexpr double step = 1e-6;
  double largest = 0;
  for (std::size_t m = 0; m < matrices.size(); ++m) {
    for (Size i = 0; i < matrices[m].size(); i += ceil_div(matrices[m].size(), 24)) {
      const double slope = (evaluate(matrices[m].data[i], step) - evaluate(matrices[m].data[i], -step)) / (2 * step);
      INFO("matrix " << m << ", entry " << i);
      REQUIRE(gradients[m][i] == Approx(slope).epsilon(1e-5).margin(2e-8));
      largest = std::max(largest, std::abs(slope));
    }
  }
  REQUIRE(largest > 1e-5);
}

}  // namespace mrc::test
