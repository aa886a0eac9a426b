#pragma once

// The settings as a prior's metadata stores them. These names are part of the file format.

#include <nlohmann/json.hpp>

#include "mrc/models/prior.hpp"

namespace mrc {

NLOHMANN_JSON_SERIALIZE_ENUM(Rotation,
                             {{Rotation::none, "none"}, {Rotation::heading, "heading"}, {Rotation::all, "all"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, centre, radius)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DataSummary, clouds, checksum, frame)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PaperSettings, widths, degrees, support, point_widths, head_widths, resolutions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Placement, centre, scale, rotation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PaperTraining, batch, critic_steps, rate, penalty_weight, patch_weight, seed,
                                   placement)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompactSettings, scan_points, patches, patch_points, latent, nodes, width, heads,
                                   encoder_blocks, decoder_blocks, twigs, leaves, discriminators)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Degradation, all_round, occluded, sparse, noise, grazing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompactTraining, batch, rate, seed, placement, degradation, stretch, bend,
                                   resolutions, hidden_weight, normal_weight, curvature_weight, adversarial_weight)

inline const char* model_name(const Recipe& recipe) {
  return std::holds_alternative<CompactRecipe>(recipe) ? "compact" : "paper";
}

inline nlohmann::json settings_json(const Prior& prior) {
  return std::visit([](const auto& recipe) { return nlohmann::json(recipe.model); }, prior.recipe);
}

inline nlohmann::json training_json(const Prior& prior) {
  return std::visit([](const auto& recipe) { return nlohmann::json(recipe.training); }, prior.recipe);
}

}  // namespace mrc
