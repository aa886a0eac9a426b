#pragma once

#include <array>
#include <vector>

#include "mrc/layers/branching.hpp"
#include "mrc/models/compact/encoder.hpp"

namespace mrc {

template <Backend B>
struct DecoderOutput {
  std::array<Clouds<B>, most_resolutions> levels;  ///< From the finest to the tokens: a parent's children are adjacent.
  Var<B> logits;                                   ///< For each point, the log odds that it lies on the true surface,
  Var<B> log_errors;  ///< and the logarithm of how far from it the point is likely to be, in diagonals.
};

/// The compact model's generator. The latent branches into nodes, which join the scan's patches; all of them attend
/// to each other, and then each branches twice, a child being an offset from its parent.
template <Backend B>
class Decoder {
 public:
  Decoder(Parameters<B>& parameters, const CompactSettings& model)
      : model_(model),
        branch_(parameters, "decoder.branch", 1, model.nodes, model.latent),
        node_(parameters, "decoder.node", model.latent, model.width, Activation::none),
        roles_(parameters.add("decoder.roles", model.nodes, model.width, 1)),
        place_(parameters, "decoder.place", model.width, 3, Activation::none),
        position_(parameters, "decoder.position", 3, 64, model.width),
        middle_(parameters, "decoder.twig", model.width, model.twigs * middle_width),
        middle_perceptron_(parameters, "decoder.twig_perceptron", middle_width, middle_width, middle_width),
        middle_offset_(parameters, "decoder.twig_offset", middle_width, 3, Activation::none),
        finest_(parameters, "decoder.leaf", middle_width, 2 * middle_width),
        finest_offset_(parameters, "decoder.leaf_offset", 2 * middle_width, 3 * model.leaves, Activation::none),
        finest_logit_(parameters, "decoder.leaf_logit", 2 * middle_width, model.leaves, Activation::none),
        finest_error_(parameters, "decoder.leaf_error", 2 * middle_width, model.leaves, Activation::none) {
    for (Size i = 0; i < model.decoder_blocks; ++i) {
      blocks_.emplace_back(parameters, detail::join("decoder.block.", i), model.width, model.heads);
    }
  }

  /// With no patches, the nodes alone draw the whole shape, with fewer points.
  DecoderOutput<B> operator()(Var<B> latent, const Patches<B>* patches) const {
    const Size clouds = latent.rows, nodes = model_.nodes;
    Var<B> tokens = node_(interleave(branch_(latent), nodes)) + repeat(latent.tape->variable(roles_), clouds, nodes);
    if (patches != nullptr) tokens = concatenate(tokens, patches->tokens, clouds);

    // The nodes look at the scan before they choose where to be.
    tokens = blocks_.front()(tokens, clouds);
    Var<B> places = 0.5 * place_(normalise_rows(leading_rows(tokens, nodes, clouds)));
    if (patches != nullptr) places = concatenate(places, patches->centres.xyz, clouds);
    tokens = tokens + position_(3 * detach(places));
    const auto distances = pair_distances(Clouds<B>{places, clouds});
    for (std::size_t i = 1; i < blocks_.size(); ++i) tokens = blocks_[i](tokens, clouds, distances);

    Var<B> middle = reshape(middle_(normalise_rows(tokens)), tokens.rows * model_.twigs, middle_width);
    middle = middle + middle_perceptron_(middle);
    const Var<B> middle_places = add_scaled(repeat(places, model_.twigs), 0.2, middle_offset_(middle));
    const Var<B> finest = finest_(middle);
    const Size points = middle.rows * model_.leaves;
    const Var<B> finest_places =
        add_scaled(repeat(middle_places, model_.leaves), 0.1, reshape(finest_offset_(finest), points, 3));
    return {{{{finest_places, clouds}, {middle_places, clouds}, {places, clouds}}},
            reshape(finest_logit_(finest), points, 1),
            reshape(finest_error_(finest), points, 1) - 4};
  }

 private:
  static constexpr Size middle_width = 64;

  CompactSettings model_;
  Branching<B> branch_;
  Dense<B> node_;
  Matrix<typename B::Scalar> roles_;
  Dense<B> place_;
  Perceptron<B> position_;
  Dense<B> middle_;
  Perceptron<B> middle_perceptron_;
  Dense<B> middle_offset_, finest_, finest_offset_, finest_logit_, finest_error_;
  std::vector<AttentionBlock<B>> blocks_;
};

/// The encoder and the decoder, with their weights.
template <Backend B>
struct CompactModel {
  Parameters<B> parameters;
  Encoder<B> encode;
  Decoder<B> decode;

  CompactModel(B& backend, const CompactSettings& model)
      : parameters((model.check(), backend)), encode(parameters, model), decode(parameters, model) {}
};

}  // namespace mrc
