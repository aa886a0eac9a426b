#pragma once

// How the models differ, for the code that trains and runs any of them. A new model gets an entry here.

#include <algorithm>
#include <map>
#include <string>

#include "mrc/models/compact/trainer.hpp"
#include "mrc/models/paper/trainer.hpp"

namespace mrc {

struct ModelTraits {
  Size cloud_size = 0;       ///< The points in each cloud of its Dataset.
  double adapting_rate = 0;  ///< For training on from a prior, which forgets at the rate that it had.
  /// It answers a scan in one pass, with confidences to calibrate. Otherwise it searches long, on every thread.
  bool has_encoder = false;
};

inline ModelTraits model_traits(const Recipe& recipe) {
  constexpr Size fewest_true_points = 2048;
  if (const auto* paper = std::get_if<PaperRecipe>(&recipe))
    return {paper->model.points(), paper->training.rate, false};
  const CompactSettings& compact = std::get<CompactRecipe>(recipe).model;
  return {std::max(compact.points(), fewest_true_points), CompactTraining{}.rate / 4, true};
}

template <class AnyRecipe, Backend B>
using TrainerFor = std::conditional_t<std::same_as<AnyRecipe, PaperRecipe>, PaperTrainer<B>, CompactTrainer<B>>;

/// By the models' names. The sparse model's is that of its guide.
inline std::map<std::string, Recipe> default_recipes() {
  return {{"compact", CompactRecipe{}}, {"paper", PaperRecipe{}}, {"sparse", CompactRecipe{}}};
}

}  // namespace mrc
