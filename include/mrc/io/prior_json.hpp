#pragma once

// The settings as a prior's metadata stores them. These names are part of the file format.

#include <nlohmann/json.hpp>

#include "mrc/models/prior.hpp"

namespace mrc {

NLOHMANN_JSON_SERIALIZE_ENUM(Rotation,
                             {{Rotation::none, "none"}, {Rotation::heading, "heading"}, {Rotation::all, "all"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, centre, radius)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DataSummary, clouds, checksum, frame)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelSettings, widths, degrees, support, point_widths, head_widths, resolutions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrainingSettings, batch, critic_steps, rate, penalty_weight, patch_weight, seed,
                                   centre, scale, rotation)

}  // namespace mrc
