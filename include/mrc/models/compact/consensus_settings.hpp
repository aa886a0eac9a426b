#pragma once

#include "mrc/core/config.hpp"

namespace mrc {

/// The members of `CompletionSettings` that steer the compact model.
struct ConsensusSettings {
  Size views, steps;
  double jitter, min_confidence;
  bool refuse_foreign;
};

}  // namespace mrc
