#include "mrc/layers/sparse_convolution.hpp"

#include "support/finite_differences.hpp"
#include "support/sparse_cells.hpp"

namespace mrc::test {

TEST_CASE("the gradients of a sparse block, a step down and a step up match finite differences") {
  Exact cpu(2);
  const TwoLevels levels(wavy_sheet(60, 3));
  Parameters parameters(cpu);
  const Matrix<double> input = parameters.add("input", std::ssize(levels.cells()), 16, 1);
  const SparseBlock block(parameters, "block", 16);
  const SparseConvolution down(parameters, "down", 16, 32, octants), up(parameters, "up", 32, 16, octants);
  Random random(1);
  parameters.randomise(random);
  std::vector<Matrix<double>> matrices;
  for (const auto& entry : parameters.entries()) matrices.push_back(entry.matrix);
  check_gradients(cpu, matrices, [&](Tape<Exact>& tape) {
    const CellLevel level = levels.on(tape);
    const ExactVar x = block(tape.variable(input), level);
    return mean(square(up(down(x, level.to_parents(), {.leaky = true}), level.from_parents(), {.residual = x})));
  });
}

TEST_CASE("a sparse block gives the same bits on any number of threads") {
  const TwoLevels levels(wavy_sheet(4000, 20));
  const auto gradients = [&](int threads) {
    Cpu cpu(threads);
    Parameters parameters(cpu);
    const Matrix<float> input = parameters.add("input", std::ssize(levels.cells()), 32, 1);
    const SparseBlock block(parameters, "block", 32);
    Random random(1);
    parameters.randomise(random);
    Tape tape(cpu);
    std::vector<Var<Cpu>> variables;
    for (const auto& entry : parameters.entries()) variables.push_back(tape.variable(entry.matrix));
    tape.backward(square(block(tape.variable(input), levels.on(tape))), variables);
    Floats all;
    for (const Var<Cpu>& variable : variables) all.append_range(to_host(tape.gradient(variable)));
    return all;
  };
  REQUIRE(gradients(1) == gradients(3));
}

}  // namespace mrc::test
