#pragma once

#include <optional>

#include "mrc/core/config.hpp"

namespace mrc {

/// The members of `CompletionSettings` that steer the compact model.
struct ConsensusSettings {
  Size views, steps;
  double jitter;
  std::optional<double> min_confidence;
  bool refuse_foreign;
  Size parts = 1;  ///< See `Proposal::parts`. At most `views`.
};

}  // namespace mrc
