#pragma once

#include <string>
#include <vector>

#include "mrc/layers/pointnet.hpp"
#include "mrc/prior/settings.hpp"

namespace mrc {

/// A Wasserstein critic: PointNet's features, then dense layers down to one score.
template <Backend B>
class Discriminator {
 public:
  Discriminator(Parameters<B>& parameters, const std::string& name, const CriticShape& shape)
      : pointnet_(parameters, name, shape.point_widths) {
    Size inputs = shape.point_widths.back();
    for (const Size outputs : shape.head_widths) {
      head_.emplace_back(parameters, detail::join(name, ".head.", head_.size()), inputs, outputs);
      inputs = outputs;
    }
    head_.emplace_back(parameters, detail::join(name, ".head.", head_.size()), inputs, 1, Activation::none);
  }

  /// clouds x features
  Var<B> features(const Clouds<B>& clouds) const { return pointnet_(clouds); }

  /// clouds x 1, higher for clouds that look real.
  Var<B> operator()(const Clouds<B>& clouds) const {
    Var<B> x = features(clouds);
    for (const Dense<B>& layer : head_) x = layer(x);
    return x;
  }

 private:
  PointNet<B> pointnet_;
  std::vector<Dense<B>> head_;
};

/// One discriminator for each resolution, finest first.
template <Backend B>
class Discriminators {
 public:
  Discriminators(B& backend, const CriticShape& shape) : parameters_(backend) {
    for (Size level = 0; level < shape.count; ++level) {
      each_.emplace_back(parameters_, detail::join("discriminator.", level), shape);
    }
  }

  Parameters<B>& parameters() { return parameters_; }
  Size size() const { return std::ssize(each_); }
  const Discriminator<B>& operator[](Size level) const { return each_[level]; }

 private:
  Parameters<B> parameters_;
  std::vector<Discriminator<B>> each_;
};

}  // namespace mrc
