#pragma once

#include <algorithm>
#include <format>

#include "commands.hpp"
#include "mrc/engine/models.hpp"
#include "mrc/prior/prior_json.hpp"

namespace mrc::cli {

inline constexpr std::string_view sparse_prefix = "--sparse-";

/// A setting's flag is its name in a prior's metadata, so one rule serves them all. The sparse model's have a prefix.
template <class AnyRecipe>
void apply_named_settings(AnyRecipe& recipe, const std::map<std::string, std::vector<double>>& settings,
                          const char* model_name) {
  nlohmann::json model = recipe.model, training = recipe.training;
  for (const auto& [flag, values] : settings) {
    constexpr bool sparse = std::same_as<AnyRecipe, SparseRecipe>;
    if (flag.starts_with(sparse_prefix) != sparse) continue;
    std::string key = flag.substr(sparse ? sparse_prefix.size() : 2);
    std::ranges::replace(key, '-', '_');
    nlohmann::json& part = model.contains(key) ? model : training;
    nlohmann::json& group = part.contains("degradation") && !part.contains(key) ? part["degradation"] : part;
    if (!group.contains(key)) throw UsageError(std::format("{} is not a setting of the {} model", flag, model_name));
    const bool whole =
        std::ranges::all_of(values, [](double value) { return value == std::floor(value) && std::abs(value) < 1e9; });
    if (!group[key].is_number_float() && !whole) throw UsageError(flag + " takes whole numbers");
    if (!group[key].is_array() && values.size() != 1) throw UsageError(flag + " takes one number");
    group[key] = group[key].is_array() ? nlohmann::json(values) : nlohmann::json(values.front());
  }
  recipe = {model, training};
}

/// `base` with what the command line sets. Throws UsageError for a setting that is wrong or of the other model.
inline Recipe with_options(Recipe base, const TrainOptions& options) {
  const char* const model = model_name(base);
  if (options.model && default_recipes().at(*options.model).index() != base.index())
    throw UsageError(std::format("the run to continue is of the {} model", model));
  std::visit(
      [&](auto& recipe) {
        apply_named_settings(recipe, options.settings, model);
        recipe.training.seed = options.seed.value_or(recipe.training.seed);
        Placement& placement = recipe.training.placement;
        placement = {placement.centre && !options.no_centre, placement.scale && !options.no_scale,
                     options.rotation.value_or(placement.rotation)};
        if (options.aligned) placement = Placement::aligned();
        recipe.check();
      },
      base);
  return base;
}

/// The same for the sparse model, which --model adds or drops.
inline std::optional<SparseRecipe> with_options(const std::optional<SparseRecipe>& base, const TrainOptions& options) {
  if (options.model ? *options.model != "sparse" : !base) {
    for (const auto& [flag, values] : options.settings) {
      if (flag.starts_with(sparse_prefix)) throw UsageError(flag + " needs --model sparse");
    }
    return {};
  }
  SparseRecipe recipe = base.value_or(SparseRecipe{});
  apply_named_settings(recipe, options.settings, "sparse");
  recipe.check();
  return recipe;
}

}  // namespace mrc::cli
