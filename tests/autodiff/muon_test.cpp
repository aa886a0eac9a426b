#include "mrc/autodiff/muon.hpp"

#include "support/device.hpp"
#include "support/values.hpp"

namespace mrc::test {
namespace {

/// One matrix under the published formulas of Muon or, if it is narrow, of Adam.
struct NaiveMuon {
  Size rows, cols;
  Doubles weights;
  Doubles first = Doubles(weights.size()), second = first;

  /// x = a x + (b G + c G G) x, five times, where G is x times its transpose.
  Doubles newton_schulz(Doubles x) const {
    const double norm = std::sqrt(naive_product(x.data(), x.data(), 1, rows * cols, 1)[0]);
    for (double& value : x) value /= norm;
    for (int round = 0; round < 5; ++round) {
      const Doubles gram = naive_product(x.data(), x.data(), rows, cols, rows, false, true);
      const Doubles once = naive_product(gram.data(), x.data(), rows, rows, cols);
      const Doubles twice = naive_product(gram.data(), once.data(), rows, rows, cols);
      for (std::size_t i = 0; i < x.size(); ++i) x[i] = 3.4445 * x[i] - 4.7750 * once[i] + 2.0315 * twice[i];
    }
    return x;
  }

  void muon_step(Doubles gradient, double rate) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      first[i] = 0.9 * first[i] + gradient[i];
      gradient[i] += 0.9 * first[i];
    }
    const Doubles direction = newton_schulz(gradient);
    for (std::size_t i = 0; i < weights.size(); ++i)
      weights[i] -= rate * (0.05 * weights[i] + 0.2 * std::sqrt(std::max(rows, cols)) * direction[i]);
  }

  void adam_step(const Doubles& gradient, double rate, int step) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      first[i] = 0.9 * first[i] + 0.1 * gradient[i];
      second[i] = 0.99 * second[i] + 0.01 * gradient[i] * gradient[i];
      const double spread = std::sqrt(second[i] / (1 - std::pow(0.99, step)));
      weights[i] -= rate * first[i] / (1 - std::pow(0.9, step)) / (spread + 1e-8);
    }
  }
};

}  // namespace

TEST_CASE("Muon follows its published formulas on tall, wide and narrow matrices") {
  on_each_device([](Device& device) {
    Parameters parameters(device);
    for (const auto& [rows, cols] : {std::pair{33, 16}, {17, 35}, {33, 16}, {15, 20}})
      parameters.add(detail::join(parameters.entries().size()), rows, cols, 1);
    Random random(23);
    parameters.randomise(random);
    Tape tape(device);
    std::vector<NaiveMuon> naive;
    for (const auto& entry : parameters.entries()) {
      const Floats values = to_host(tape.variable(entry.matrix));
      naive.push_back({entry.matrix.rows, entry.matrix.cols, {values.begin(), values.end()}});
    }

    Muon muon(device, parameters);
    for (int step = 1; step <= 3; ++step) {
      const double rate = 0.3 / step;
      tape.reset();
      Var<Device> loss = tape.filled(1, 1, 0);
      for (std::size_t i = 0; i < naive.size(); ++i) {
        const Matrix<float> matrix = parameters.entries()[i].matrix;
        const Floats slopes = random.normals<float>(matrix.size());
        const Var<Device> terms = tape.variable(matrix) * tape.upload(slopes.data(), matrix.rows, matrix.cols);
        loss = add_scaled(loss, static_cast<double>(matrix.size()), mean(terms));
        if (std::min(matrix.rows, matrix.cols) >= 16) {
          naive[i].muon_step({slopes.begin(), slopes.end()}, rate);
        } else {
          naive[i].adam_step({slopes.begin(), slopes.end()}, rate, step);
        }
      }
      muon.minimise(loss, rate);
      for (std::size_t i = 0; i < naive.size(); ++i)
        require_close(to_host(tape.variable(parameters.entries()[i].matrix)), naive[i].weights, 2e-5);
    }
  });
}

}  // namespace mrc::test
