#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

#include "mrc/core/tensor.hpp"
#include "mrc/prior/compact_settings.hpp"
#include "mrc/prior/paper_settings.hpp"
#include "mrc/prior/sparse_settings.hpp"

namespace mrc {

/// A model's shape and how it is trained.
template <class Model, class Training>
struct RecipeOf {
  Model model = {};
  Training training = {};

  bool operator==(const RecipeOf&) const = default;

  void check() const {
    model.check();
    training.check();
  }
};

using PaperRecipe = RecipeOf<PaperSettings, PaperTraining>;
using CompactRecipe = RecipeOf<CompactSettings, CompactTraining>;
using SparseRecipe = RecipeOf<SparseSettings, SparseTraining>;
using Recipe = std::variant<CompactRecipe, PaperRecipe>;

/// What a prior was trained on.
struct DataSummary {
  Size clouds = 0;
  std::uint64_t checksum = 0;  ///< Of the prepared clouds, so that a run cannot resume on other data unnoticed.
  Frame frame;                 ///< Around all the clouds together.
};

/// Trained networks on the host. Copies share the weights, which never change, so threads can share a prior.
struct Prior {
  Recipe recipe;
  DataSummary data;
  Size steps = 0;  ///< Generator steps taken.
  std::shared_ptr<const NamedTensors> weights;
  std::optional<SparseRecipe> sparse = {};  ///< Of the model that refines the compact one's proposals, if any.
  Size sparse_steps = 0;                    ///< Those of `steps` that trained it.

  /// Whether it has a sparse model's weights. A run trains the compact model first.
  bool refines() const { return sparse && weights != nullptr && weights->contains("sparse.offset.weights"); }
  bool is_compact() const { return std::holds_alternative<CompactRecipe>(recipe); }

  /// Each throws std::invalid_argument for a prior of the other model, or one without weights.
  const PaperRecipe& paper() const { return recipe_of<PaperRecipe>("paper"); }
  const CompactRecipe& compact() const { return recipe_of<CompactRecipe>("compact"); }

  const SparseRecipe& sparse_recipe() const {
    if (!sparse) throw std::invalid_argument("expected a prior with a sparse model");
    return *sparse;
  }

  Placement placement() const {
    return std::visit([](const auto& each) { return each.training.placement; }, recipe);
  }

 private:
  template <class Wanted>
  const Wanted& recipe_of(const char* name) const {
    detail::require(weights != nullptr && std::holds_alternative<Wanted>(recipe), "expected a prior of the ", name,
                    " model");
    return std::get<Wanted>(recipe);
  }
};

/// All that training needs to continue exactly.
struct Checkpoint {
  Prior prior;
  NamedTensors optimiser;
  Size last_step = 0;  ///< Where its run was to end; 0 if it had no such limit.
};

}  // namespace mrc
