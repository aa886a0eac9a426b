#pragma once

// The networks as the paper writes them, in double, one cloud at a time, from their saved weights.

#include <algorithm>
#include <string>
#include <vector>

#include "mrc/prior/prior.hpp"
#include "support/values.hpp"

namespace mrc::test {

inline Doubles times(const Doubles& row, const Tensor& matrix, Size block = 0) {
  return naive_product(row.data(), matrix.values.data() + block * std::ssize(row) * matrix.cols, 1, std::ssize(row),
                       matrix.cols);
}

template <class T>
Doubles plus(Doubles row, const T* other) {
  for (std::size_t i = 0; i < row.size(); ++i) row[i] += other[i];
  return row;
}

inline Doubles leaky(Doubles row) {
  for (double& value : row) value = leaky(value);
  return row;
}

inline Doubles naive_generator(const NamedTensors& weights, const PaperSettings& model, const Doubles& latent) {
  using Lineage = std::vector<Doubles>;  // From the root to a node.
  std::vector<Lineage> nodes{{latent}};
  for (std::size_t level = 0; level < model.degrees.size(); ++level) {
    const auto tensor = [&](const std::string& name) -> const Tensor& {
      return weights.at(detail::join("generator.", level, '.', name));
    };
    const Size degree = model.degrees[level];
    std::vector<Lineage> children;
    for (Size child = 0; child < std::ssize(nodes) * degree; ++child) {
      Lineage lineage = nodes[child / degree];
      Doubles out = times(times(leaky(times(lineage.back(), tensor("branch"), child)), tensor("u")), tensor("v"));
      for (std::size_t i = 0; i <= level; ++i)
        out = plus(out, times(lineage[i], tensor(detail::join("ancestor.", i))).data());
      if (level + 1 < model.degrees.size()) out = leaky(plus(out, &tensor("bias").values[child % degree * out.size()]));
      lineage.push_back(out);
      children.push_back(lineage);
    }
    nodes = children;
  }
  Doubles cloud;
  for (const Lineage& leaf : nodes) cloud.insert(cloud.end(), leaf.back().begin(), leaf.back().end());
  return cloud;
}

inline Doubles naive_dense(const NamedTensors& weights, const std::string& name, const Doubles& x) {
  return plus(times(x, weights.at(name + ".weights")), weights.at(name + ".bias").values.data());
}

inline Doubles naive_features(const NamedTensors& weights, const PaperSettings& model, Size level,
                              const Doubles& cloud) {
  const std::string name = detail::join("discriminator.", level);
  const Tensor& pooled = weights.at(name + ".pooled.weights");
  Doubles features(pooled.rows, -INFINITY);
  for (std::size_t i = 0; i < cloud.size(); i += 3) {
    Doubles x{cloud[i], cloud[i + 1], cloud[i + 2]};
    for (std::size_t j = 0; j + 1 < model.point_widths.size(); ++j)
      x = leaky(naive_dense(weights, detail::join(name, ".point.", j), x));
    x = naive_product(x.data(), pooled.values.data(), 1, pooled.cols, pooled.rows, false, true);
    x = leaky(plus(x, weights.at(name + ".pooled.bias").values.data()));
    for (std::size_t c = 0; c < x.size(); ++c) features[c] = std::max(features[c], x[c]);
  }
  return features;
}

inline double naive_score(const NamedTensors& weights, const PaperSettings& model, Size level, const Doubles& cloud) {
  Doubles x = naive_features(weights, model, level, cloud);
  for (std::size_t j = 0; j <= model.head_widths.size(); ++j) {
    x = naive_dense(weights, detail::join("discriminator.", level, ".head.", j), x);
    if (j < model.head_widths.size()) x = leaky(x);
  }
  return x[0];
}

}  // namespace mrc::test
