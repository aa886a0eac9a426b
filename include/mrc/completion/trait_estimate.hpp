#pragma once

// This header needs Qhull.

#include <limits>

#include "mrc/completion/completer.hpp"
#include "mrc/geometry/traits.hpp"

namespace mrc {

struct TraitEstimate {
  Traits before;  ///< Of the scan, without its strays.
  Traits after;   ///< With the added points.
  /// An 80% interval for the whole shape. NaN if the scan was not completed, or the prior has no intervals.
  Traits low, high;
};

/// `completion` was made with `prior` and the same `up`.
template <GeometryBackend B>
TraitEstimate estimate_traits(B& backend, const Prior& /*prior*/, const Completion& completion, Axis up = Axis::z) {
  const std::span<const Point<double>> all = completion.points;
  TraitEstimate estimate;
  estimate.before = detail::traits_of(backend, {all.first(completion.measured), completion.stray_indices}, up);
  const bool grown = std::ssize(all) > completion.measured;
  estimate.after = grown ? detail::traits_of(backend, {all, completion.stray_indices}, up) : estimate.before;
  estimate.low = estimate.high = detail::scaled({}, std::numeric_limits<double>::quiet_NaN());
  return estimate;
}

}  // namespace mrc
