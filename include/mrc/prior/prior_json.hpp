#pragma once

// The settings as a prior's metadata stores them. These names are part of the file format.

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "mrc/prior/json.hpp"
#include "mrc/prior/prior.hpp"

namespace mrc {

inline constexpr std::array<std::string_view, 3> rotation_names{"none", "heading", "all"};

void to_json(auto& json, Rotation rotation) { json = rotation_names[std::to_underlying(rotation)]; }

inline void from_json(const nlohmann::json& json, Rotation& rotation) {
  const auto found = std::ranges::find(rotation_names, json.get_ref<const std::string&>());
  detail::require(found != rotation_names.end(), "the rotation is unknown");
  rotation = static_cast<Rotation>(found - rotation_names.begin());
}

/// One member of a struct. A `list_members` calls `visit` once, with all that are stored.
template <class T>
struct Named {
  const char* name;
  T& value;
};

void list_members(Frame& s, auto visit) { visit(Named{"centre", s.centre}, Named{"radius", s.radius}); }
void list_members(DataSummary& s, auto visit) {
  visit(Named{"clouds", s.clouds}, Named{"checksum", s.checksum}, Named{"frame", s.frame});
}
void list_members(PaperSettings& s, auto visit) {
  visit(Named{"widths", s.widths}, Named{"degrees", s.degrees}, Named{"support", s.support},
        Named{"point_widths", s.point_widths}, Named{"head_widths", s.head_widths},
        Named{"resolutions", s.resolutions});
}
void list_members(Placement& s, auto visit) {
  visit(Named{"centre", s.centre}, Named{"scale", s.scale}, Named{"rotation", s.rotation});
}
void list_members(PaperTraining& s, auto visit) {
  visit(Named{"batch", s.batch}, Named{"critic_steps", s.critic_steps}, Named{"rate", s.rate},
        Named{"penalty_weight", s.penalty_weight}, Named{"patch_weight", s.patch_weight}, Named{"seed", s.seed},
        Named{"placement", s.placement});
}
void list_members(CompactSettings& s, auto visit) {
  visit(Named{"scan_points", s.scan_points}, Named{"patches", s.patches}, Named{"patch_points", s.patch_points},
        Named{"latent", s.latent}, Named{"nodes", s.nodes}, Named{"width", s.width}, Named{"heads", s.heads},
        Named{"encoder_blocks", s.encoder_blocks}, Named{"decoder_blocks", s.decoder_blocks}, Named{"twigs", s.twigs},
        Named{"leaves", s.leaves}, Named{"discriminators", s.discriminators}, Named{"threshold", s.threshold});
}
void list_members(Degradation& s, auto visit) {
  visit(Named{"all_round", s.all_round}, Named{"occluded", s.occluded}, Named{"sparse", s.sparse},
        Named{"noise", s.noise}, Named{"face_on", s.face_on});
}
void list_members(CompactTraining& s, auto visit) {
  visit(Named{"batch", s.batch}, Named{"rate", s.rate}, Named{"seed", s.seed}, Named{"placement", s.placement},
        Named{"degradation", s.degradation}, Named{"stretch", s.stretch}, Named{"bend", s.bend},
        Named{"resolutions", s.resolutions}, Named{"hidden_weight", s.hidden_weight},
        Named{"normal_weight", s.normal_weight}, Named{"curvature_weight", s.curvature_weight},
        Named{"adversarial_weight", s.adversarial_weight});
}
void list_members(SparseSettings& s, auto visit) {
  visit(Named{"widths", s.widths}, Named{"encoder_blocks", s.encoder_blocks}, Named{"decoder_blocks", s.decoder_blocks},
        Named{"cell", s.cell}, Named{"threshold", s.threshold}, Named{"far_threshold", s.far_threshold});
}
void list_members(SparseTraining& s, auto visit) {
  visit(Named{"batch", s.batch}, Named{"rate", s.rate}, Named{"guide_share", s.guide_share},
        Named{"forced_steps", s.forced_steps});
}
void list_members(SparseRecipe& s, auto visit) { visit(Named{"settings", s.model}, Named{"training", s.training}); }

void from_json(const nlohmann::json& json, detail::HasNamedMembers auto& value) { detail::read_json(json, value); }

void to_json(auto& json, detail::HasNamedMembers auto value) {
  list_members(value, [&](auto... each) { ((json[each.name] = each.value), ...); });
}

inline const char* model_name(const Recipe& recipe) {
  return std::holds_alternative<CompactRecipe>(recipe) ? "compact" : "paper";
}

nlohmann::json settings_json(const std::same_as<Prior> auto& prior) {
  return std::visit([](const auto& recipe) { return nlohmann::json(recipe.model); }, prior.recipe);
}

nlohmann::json training_json(const std::same_as<Prior> auto& prior) {
  return std::visit([](const auto& recipe) { return nlohmann::json(recipe.training); }, prior.recipe);
}

}  // namespace mrc
