#include "mrc/models/paper/objective.hpp"
#include "support/finite_differences.hpp"
#include "support/small_model.hpp"

namespace mrc::test {
namespace {

std::vector<Matrix<double>> matrices_of(const Parameters<Exact>& parameters) {
  std::vector<Matrix<double>> matrices;
  for (const auto& entry : parameters.entries()) matrices.push_back(entry.matrix);
  return matrices;
}

ExactVar normals(Tape<Exact>& tape, std::uint64_t seed, Size rows, Size cols) {
  return tape.upload(Random(seed).normals<double>(rows * cols).data(), rows, cols);
}

}  // namespace

TEST_CASE("whole losses match finite differences in every weight") {
  Exact cpu(1);
  const Prior prior = untrained_prior(cpu);
  Generator generator(cpu, prior.paper().model);
  Discriminators critics(cpu, prior.paper().model.critics());
  generator.parameters().load(*prior.weights);
  critics.parameters().load(*prior.weights);

  SECTION("the critics' loss, whose penalty makes this a second derivative") {
    check_gradients(cpu, matrices_of(critics.parameters()), [&](Tape<Exact>& tape) {
      const Clouds<Exact> real{normals(tape, 1, 38, 3), 2}, fake{normals(tape, 2, 38, 3), 2};
      return critic_loss(critics, resolutions(real, 3), resolutions(fake, 3), tape.filled(2, 1, 0.3), 10).total;
    });
  }
  SECTION("the generator's loss") {
    check_gradients(cpu, matrices_of(generator.parameters()), [&](Tape<Exact>& tape) {
      const Clouds<Exact> fake = generator(normals(tape, 3, 2, 7));
      return adversarial_loss(critics, resolutions(fake, 3)) + 0.2 * patch_variance(fake, 9, 5);
    });
  }
  SECTION("the inversion loss") {
    Objective objective(cpu, prior, {});
    objective.set_scan(carton_scan(41));
    Doubles latent = Random(4).normals<double>(7);
    std::vector<Matrix<double>> matrices = matrices_of(generator.parameters());
    matrices.push_back({latent.data(), 1, 7});
    check_gradients(cpu, matrices, [&](Tape<Exact>& tape) {
      const ExactVar y = tape.variable(matrices.back());
      return objective(y, generator(y)).total;
    });
  }
}

}  // namespace mrc::test
