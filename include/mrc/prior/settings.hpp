#pragma once

// What the settings of both models share.

#include <vector>

#include "mrc/prior/placement.hpp"

namespace mrc {

inline constexpr Size most_resolutions = 3;

/// The discriminators' layers on each point and after the maximum, and how many discriminators there are.
struct CriticShape {
  std::vector<Size> point_widths, head_widths;
  Size count = 0;
};

namespace detail {

inline void check_batch_and_rate(Size batch, double rate) {
  constexpr Size largest_batch = 1024;
  require(batch >= 1 && batch <= largest_batch, "the batch must be from 1 to ", largest_batch, ", got ", batch);
  require(rate > 0, "the learning rate must be above 0, got ", rate);
}

inline void check_share(const char* what, double share) {
  require(share >= 0 && share <= 1, what, " is from 0 to 1, got ", share);
}

}  // namespace detail

}  // namespace mrc
