#include "mrc/autodiff/clouds.hpp"
#include "mrc/autodiff/matmul.hpp"
#include "mrc/autodiff/parameters.hpp"
#include "mrc/autodiff/rowwise.hpp"
#include "mrc/autodiff/winners.hpp"
#include "support/finite_differences.hpp"

namespace mrc::test {
namespace {

using Vars = std::vector<ExactVar>;
using Op = std::function<ExactVar(const Vars&)>;

/// Checks an op's gradients and, unless told not to, their gradients.
void check_op(const std::vector<std::array<Size, 2>>& shapes, const Op& op, bool twice = true) {
  Exact cpu(1);
  Parameters<Exact> inputs(cpu);
  std::vector<Matrix<double>> matrices;
  matrices.reserve(shapes.size());
  for (const auto& [rows, cols] : shapes) matrices.push_back(inputs.add("", rows, cols, 1));
  Random random(8);
  inputs.randomise(random);

  const auto variables = [&](Tape<Exact>& tape) {
    Vars vars;
    for (const Matrix<double>& matrix : matrices) vars.push_back(tape.variable(matrix));
    return vars;
  };
  // Not linear, so that even a linear op has a second derivative to check.
  const auto reduce = [](ExactVar y) {
    return mean(square(y + y.tape->upload(Random(9).normals<double>(y.size()).data(), y.rows, y.cols)));
  };
  const Scalar loss = [&](Tape<Exact>& tape) { return reduce(op(variables(tape))); };
  check_gradients(cpu, matrices, loss);
  if (!twice) return;
  check_gradients(cpu, matrices, [&](Tape<Exact>& tape) {
    const Vars vars = variables(tape);
    tape.backward(loss(tape), vars);
    ExactVar total = tape.filled(1, 1, 0);
    for (const ExactVar& var : vars) total = total + reduce(tape.gradient(var));
    return total;
  });
}

}  // namespace

TEST_CASE("elementwise ops match finite differences to second order") {
  check_op({{5, 7}, {5, 7}}, [](const Vars& v) { return v[0] * v[1] + 3 * v[0] - (v[1] - 2); });
  check_op({{3, 11}}, [](const Vars& v) { return reciprocal(v[0] - 2) + sqrt(affine(v[0], 1, 2)); });
  check_op({{3, 11}}, [](const Vars& v) { return abs(v[0]) + leaky_relu(v[0]); });
  check_op({{3, 11}}, [](const Vars& v) { return softplus(3 * v[0]) + sigmoid(v[0]) + log(affine(v[0], 1, 2)); });
}

TEST_CASE("rearranging ops match finite differences to second order") {
  const std::vector<Index> indices{2, 2, no_index, 0, 1, 0, 2, 1};
  check_op({{6, 5}}, [](const Vars& v) { return repeat(v[0], 3, 2); });
  check_op({{12, 5}}, [](const Vars& v) { return sum_blocks(v[0], 3, 2); });
  check_op({{12, 2}}, [](const Vars& v) { return interleave(v[0], 3, 2); });
  check_op({{6, 5}}, [](const Vars& v) { return row_norms(interleave(reshape(v[0], 10, 3), 2)); });
  check_op({{6, 5}, {3, 1}}, [](const Vars& v) { return scale_parts(v[0], v[1]); });
  check_op({{6, 3}}, [&](const Vars& v) { return gather(v[0], indices.data(), 4, 2); });
  check_op({{4, 3}, {6, 3}}, [](const Vars& v) { return leading_rows(concatenate(v[0], v[1], 2), 4, 2); });
  check_op({{8, 3}}, [&](const Vars& v) { return scatter(v[0], indices.data(), 3, 2); });
}

TEST_CASE("ops on whole rows match finite differences") {
  Doubles distances = Random(3).normals<double>(21);
  check_op({{5, 7}}, [](const Vars& v) { return normalise_rows(v[0]); }, false);
  check_op({{6, 7}}, [&](const Vars& v) { return softmax_rows(v[0], {distances.data(), 3, 7}); }, false);
  check_op({{6, 7}}, [](const Vars& v) { return max_rows(v[0], 3); }, false);
}

TEST_CASE("products match finite differences to second order") {
  check_op({{7, 5}, {5, 9}, {1, 9}}, [](const Vars& v) { return matmul(v[0], v[1], {.leaky = true}, v[2]); });
  check_op({{5, 7}, {5, 9}}, [](const Vars& v) { return matmul(v[0], v[1], {true, false}); });
  check_op({{7, 5}, {9, 5}}, [](const Vars& v) { return matmul(v[0], v[1], {false, true}); });
  check_op({{10, 7}, {36, 5}}, [](const Vars& v) { return matmul(v[0], v[1], {true, true, 4, 2}); });
  check_op({{4, 5}, {30, 5}},
           [](const Vars& v) { return matmul(v[0], v[1], {.groups = 6, .sharing = 3, .leaky = true}); });
}

TEST_CASE("the winner ops match finite differences to second order") {
  const std::vector<Index> row_of{0, 1, 0, 2, 2, 3};
  const Winners winners{row_of.data(), 2, 3, 5, 7};
  check_op({{5, 7}, {3, 7}}, [&](const Vars& v) { return winner_features(winners, v[0], v[1]); });
  check_op({{2, 3}, {3, 7}}, [&](const Vars& v) { return winner_activations(winners, v[0], v[1]); });
  check_op({{2, 3}, {5, 7}}, [&](const Vars& v) { return winner_weights(winners, v[0], v[1]); });
}

TEST_CASE("ops on clouds match finite differences") {
  using Batch = Clouds<Exact>;
  check_op({{34, 3}}, [](const Vars& v) { return leading_points(farthest_points(Batch{v[0], 2}, 9), 4).xyz; });
  check_op({{6, 3}, {34, 3}}, [](const Vars& v) { return knn(Batch{v[0], 2}, Batch{v[1], 2}, 3).xyz; });
  for (const ChamferKind kind : {ChamferKind::squared, ChamferKind::plain}) {
    const Op masked_chamfer = [kind](const Vars& v) {
      return chamfer(knn_mask(Batch{v[0], 2}, Batch{v[1], 2}, 2), Batch{v[0], 2}, kind);
    };
    check_op({{10, 3}, {34, 3}}, masked_chamfer, false);
  }
}

TEST_CASE("the tape refuses what it cannot do") {
  Exact cpu(1);
  Tape tape(cpu), other(cpu);
  const ExactVar x = tape.upload(Random(1).normals<double>(12).data(), 4, 3), y = tape.filled(5, 3, 1);
  REQUIRE_THROWS_WITH(x + y, Catch::Contains("expected 4 x 3, got 5 x 3"));
  REQUIRE_THROWS_WITH(matmul(x, y), Catch::Contains("got 3 and 5"));
  REQUIRE_THROWS_WITH(x + other.filled(4, 3, 0), Catch::Contains("not on this tape"));
  tape.backward(chamfer(Clouds<Exact>{x}, Clouds<Exact>{y}), {&x, 1});
  REQUIRE_THROWS_WITH(tape.backward(square(tape.gradient(x)), {&x, 1}), Catch::Contains("twice"));
}

TEST_CASE("a length of zero has a gradient of zero") {
  Exact cpu(1);
  Tape tape(cpu);
  const ExactVar x = tape.filled(1, 3, 0);
  tape.backward(row_norms(x), {&x, 1});
  REQUIRE(to_host(tape.gradient(x)) == Doubles(3));
}

}  // namespace mrc::test
