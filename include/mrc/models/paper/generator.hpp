#pragma once

#include <array>
#include <span>
#include <vector>

#include "mrc/autodiff/clouds.hpp"
#include "mrc/layers/branching.hpp"
#include "mrc/layers/tree_convolution.hpp"
#include "mrc/prior/paper_settings.hpp"

namespace mrc {

/// Tree-GAN's generator (Shu et al., 2019): the latent is the root of a tree whose leaves are the points.
template <Backend B>
class Generator {
 public:
  Generator(B& backend, const PaperSettings& model) : parameters_(backend) {
    model.check();
    Size parents = 1;
    for (std::size_t level = 0; level < model.widths.size(); ++level) {
      const bool last = level + 1 == model.widths.size();
      const std::string name = detail::join("generator.", level);
      const Size degree = model.degrees[level];
      levels_.push_back({{parameters_, name + ".branch", parents, degree, model.widths[level]},
                         {parameters_, name, std::span(model.widths).first(level + 1), degree, model.support,
                          last ? 3 : model.widths[level + 1], last ? Activation::none : Activation::leaky_relu}});
      parents *= degree;
    }
  }

  Parameters<B>& parameters() { return parameters_; }

  /// One cloud for each row of `latents`.
  Clouds<B> operator()(Var<B> latents) const {
    std::array<Var<B>, most_levels + 1> tree{latents};
    for (std::size_t level = 0; level < levels_.size(); ++level) {
      const Var<B> children = levels_[level].branch(tree[level]);
      tree[level + 1] = levels_[level].convolve(children, std::span(tree).first(level + 1));
    }
    const Var<B> leaves = tree[levels_.size()];
    return {interleave(leaves, leaves.rows / latents.rows), latents.rows};
  }

 private:
  struct Level {
    Branching<B> branch;
    TreeConvolution<B> convolve;
  };

  Parameters<B> parameters_;
  std::vector<Level> levels_;
};

}  // namespace mrc
