#pragma once

// The settings as a prior's metadata stores them. These names are part of the file format.

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <variant>

#include "mrc/prior/json.hpp"
#include "mrc/prior/prior.hpp"

namespace mrc {

inline constexpr std::array<std::string_view, 3> rotation_names{"none", "heading", "all"};

MRC_ON_DEMAND void to_json(nlohmann::json& json, Rotation rotation) {
  json = rotation_names[static_cast<int>(rotation)];
}

inline void from_json(const nlohmann::json& json, Rotation& rotation) {
  const auto found = std::find(rotation_names.begin(), rotation_names.end(), json.get_ref<const std::string&>());
  detail::require(found != rotation_names.end(), "the rotation is unknown");
  rotation = static_cast<Rotation>(found - rotation_names.begin());
}

MRC_JSON_FIELDS(Frame, centre, radius)
MRC_JSON_FIELDS(DataSummary, clouds, checksum, frame)
MRC_JSON_FIELDS(PaperSettings, widths, degrees, support, point_widths, head_widths, resolutions)
MRC_JSON_FIELDS(Placement, centre, scale, rotation)
MRC_JSON_FIELDS(PaperTraining, batch, critic_steps, rate, penalty_weight, patch_weight, seed, placement)
MRC_JSON_FIELDS(CompactSettings, scan_points, patches, patch_points, latent, nodes, width, heads, encoder_blocks,
                decoder_blocks, twigs, leaves, discriminators)
MRC_JSON_FIELDS(Degradation, all_round, occluded, sparse, noise)
MRC_JSON_FIELDS(CompactTraining, batch, rate, seed, placement, degradation, stretch, bend, resolutions, hidden_weight,
                normal_weight, curvature_weight, adversarial_weight)

inline const char* model_name(const Recipe& recipe) {
  return std::holds_alternative<CompactRecipe>(recipe) ? "compact" : "paper";
}

MRC_ON_DEMAND nlohmann::json settings_json(const Prior& prior) {
  return std::visit([](const auto& recipe) { return nlohmann::json(recipe.model); }, prior.recipe);
}

MRC_ON_DEMAND nlohmann::json training_json(const Prior& prior) {
  return std::visit([](const auto& recipe) { return nlohmann::json(recipe.training); }, prior.recipe);
}

}  // namespace mrc
