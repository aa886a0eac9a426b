#pragma once

#include <limits>

#include "mrc/core/config.hpp"

// What readers refuse, so that a damaged file cannot take long or take much memory.
namespace mrc::detail {

inline constexpr Size most_points = std::numeric_limits<Index>::max();
inline constexpr Size most_columns = 4096;
inline constexpr Size longest_header = Size{1} << 20;
inline constexpr Size longest_line = Size{1} << 25;

}  // namespace mrc::detail
