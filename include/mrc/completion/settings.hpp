#pragma once

#include <cstdint>
#include <optional>

#include "mrc/models/compact/consensus_settings.hpp"
#include "mrc/models/paper/inversion_settings.hpp"

namespace mrc {

enum class Preset { fast, standard, best };

struct CompletionSettings {
  Axis up = Axis::z;
  std::uint64_t seed = 0;
  std::optional<Size> added_points = {};     ///< Exactly this many, if any are added. By default, as dense as the scan.
  std::optional<Point<double>> sensor = {};  ///< Where the scan was taken from. Nothing is added in front of the scan.
  double jitter = 0;                         ///< The standard deviation of noise on the fitted latent.

  // For the compact model, with or without a sparse one.
  std::optional<double> min_confidence = {};  ///< Leave out all below this. By default, the prior's thresholds decide.
  Size views = 16;                            ///< Turned and mirrored copies of the scan whose answers are compared.
  Size steps = 0;                             ///< Of Mk-Mask inversion, from the encoder's guess.
  bool refuse_foreign = true;                 ///< Return a scan unchanged if it is not of the prior's kind.

  InversionSettings paper = {};  ///< For the paper's model.

  bool ignore_strays = true;  ///< Hide flying specks and far outliers from the networks and the traits.

  static CompletionSettings preset(Preset preset) {
    if (preset == Preset::fast) return {.views = 1, .paper = {.stages = schedule(30), .candidates = 100}};
    if (preset == Preset::best) return {.views = 64, .paper = {.stages = schedule(400), .candidates = 1000}};
    return {};
  }

  ConsensusSettings for_compact(bool guides) const {
    return {views, steps, jitter, min_confidence, refuse_foreign, guides ? sparse_passes() : 1};
  }

  /// The sparse model takes about twice as long over one as the compact model does over four views.
  Size sparse_passes() const { return ceil_div(views, 4); }

  /// `paper`, with `seed` unless it has its own.
  InversionSettings for_paper() const {
    InversionSettings settings = paper;
    if (settings.seed == 0) settings.seed = seed;
    return settings;
  }

  /// Throws std::invalid_argument with the setting at fault.
  void check() const {
    constexpr Size most_views = 1024;
    detail::require(added_points.value_or(0) >= 0, "the number of added points cannot be negative");
    detail::require(!sensor || is_finite(*sensor), "the sensor's position is not finite");
    detail::require(jitter >= 0 && std::isfinite(jitter), "the jitter must be 0 or more, got ", jitter);
    detail::check_share("a confidence", min_confidence.value_or(0));
    detail::require(views >= 1 && views <= most_views, "there can be 1 to ", most_views, " views, got ", views);
    detail::require(steps >= 0, "the steps cannot be negative");
    paper.check();
  }
};

}  // namespace mrc
