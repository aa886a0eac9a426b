#pragma once

#include "commands.hpp"
#include "mrc/prior/prior.hpp"

namespace mrc::cli {

/// `base` with what the command line sets. Throws UsageError for a setting that is wrong or of the other model.
Recipe with_options(Recipe base, const TrainOptions& options);

}  // namespace mrc::cli
