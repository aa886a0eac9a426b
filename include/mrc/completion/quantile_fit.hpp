#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "mrc/core/config.hpp"

namespace mrc {

/// Linear quantile regression on a few inputs, by least squares that are reweighted again and again.
template <std::size_t Inputs>
class QuantileFit {
 public:
  void add(const std::array<float, Inputs>& inputs, double value) {
    Row& row = rows_.emplace_back();
    std::ranges::copy(inputs, row.begin());
    row[Inputs] = 1;
    row[unknowns] = value;
  }

  /// A weight for each input and then the bias, of the model that `share` of the values are below.
  std::array<double, Inputs + 1> solve(double share) const {
    std::array<double, unknowns> model{};
    for (int round = 0; round < 100; ++round) {
      std::array<Row, unknowns> equations{};
      for (std::size_t i = 0; i < unknowns; ++i) equations[i][i] = 1e-3;  // For inputs that do not vary.
      for (const Row& row : rows_) {
        double error = row[unknowns];
        for (std::size_t i = 0; i < unknowns; ++i) error -= model[i] * row[i];
        const double weight = (error > 0 ? share : 1 - share) / std::max(std::abs(error), 1e-4);
        for (std::size_t i = 0; i < unknowns; ++i) add_multiple(equations[i], weight * row[i], row);
      }
      // Gauss-Jordan elimination, which needs no pivoting here because the matrix is positive definite.
      for (std::size_t i = 0; i < unknowns; ++i) {
        for (std::size_t j = 0; j < unknowns; ++j) {
          if (j != i) add_multiple(equations[j], -equations[j][i] / equations[i][i], equations[i]);
        }
      }
      for (std::size_t i = 0; i < unknowns; ++i) model[i] = equations[i][unknowns] / equations[i][i];
    }
    return model;
  }

 private:
  static constexpr std::size_t unknowns = Inputs + 1;
  using Row = std::array<double, unknowns + 1>;  ///< The inputs, 1, and the value.

  static void add_multiple(Row& to, double times, const Row& from) {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] += times * from[i];
  }

  std::vector<Row> rows_;
};

}  // namespace mrc
