#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "mrc/shapes/plants/stem.hpp"

namespace mrc::detail::procedural {

/// The outline and relief of a leaf blade. Positions are fractions of its length.
struct Blade {
  double width = 0.5;
  double widest_at = 0.4;
  double base_width = 0;  ///< As a fraction of `width`.
  double taper = 0.7;     ///< 0.5 is a round tip and 1 a pointed one.
  double cup = 0;         ///< The slope of the margins in radians; negative for a dome.
  double crease = 0;      ///< 0 is a U section and 1 a V.
  double wrap = 0;        ///< Slope added at the base, where a grass leaf clasps the shoot.
  double wrap_reach = 0.2;
  double twist = 0;
  double ripple = 0;  ///< The height of the margins' waves, as a fraction of the local width.
  double waves = 3;
  double lobes = 0;  ///< The depth of the notches between waves, as a fraction of the local width.
  int strips = 2;    ///< On each side of the midrib.

  double width_at(double along) const {
    if (along < widest_at) {
      const double rest = 1 - along / widest_at;
      return width * (base_width + (1 - base_width) * std::pow(1 - rest * rest, taper));
    }
    const double past = (along - widest_at) / (1 - widest_at);
    return width * std::pow(std::max(0.0, 1 - past * past), taper);
  }
};

inline void add_blade(Surface& surface, Random& random, const Axis& midrib, const Blade& blade) {
  const int columns = 2 * blade.strips + 1;
  const double phases[2] = {random.uniform(0, full_turn), random.uniform(0, full_turn)};
  const double rates[2] = {full_turn * blade.waves * vary(random, 0.15), full_turn * blade.waves * vary(random, 0.15)};
  std::vector<Vector> grid(static_cast<std::size_t>(columns) * (midrib.steps() + 1));
  for (int step = 0; step <= midrib.steps(); ++step) {
    const double along = static_cast<double>(step) / midrib.steps(), width = blade.width_at(along);
    const double unwrapped = along / blade.wrap_reach, wrapped = std::exp(-unwrapped * unwrapped);
    const double margin_slope = blade.cup + blade.wrap * wrapped;
    const double crease = blade.wrap > 0 ? blade.crease * (1 - wrapped) : blade.crease;
    const Pose pose = midrib[step].rolled(blade.twist * along * std::sqrt(along));
    const int middle = step * columns + blade.strips;
    grid[middle] = pose.position;
    double across = 0, up = 0;
    const double swells[2] = {std::sin(phases[0] + rates[0] * along), std::sin(phases[1] + rates[1] * along)};
    for (int strip = 1; strip <= blade.strips; ++strip) {
      const double slope = margin_slope * (crease + (1 - crease) * (strip - 0.5) / blade.strips);
      across += std::cos(slope) / (2 * blade.strips);
      up += std::sin(slope) / (2 * blade.strips);
      const double outward = static_cast<double>(strip) / blade.strips;
      for (const int hand : {-1, 1}) {
        const double swell = swells[hand > 0], span = width * (1 - blade.lobes * (1 + swell) / 2);
        const double lift = up + blade.ripple * swell * outward * outward;
        grid[middle + hand * strip] = pose.position + span * (hand * across * pose.side + lift * pose.normal);
      }
    }
  }
  surface.add_patch(grid, columns);
}

/// What the broad leaves of one plant have in common.
struct Foliage {
  Blade blade{};     ///< Of a leaf of length 1.
  double droop = 0;  ///< The blade's angle below the horizontal at its base.
  double arch = 0.5;
  double disorder = 0.2;  ///< How far single leaves depart from these, in radians.
  int steps = 8;
};

/// A blade at the end of a stalk. It turns most of the way to the light, whatever the slope of the stalk.
inline void add_broad_leaf(Surface& surface, Random& random, const Pose& stalk, double length, const Foliage& foliage) {
  const double elevation = std::atan2(stalk.forward.z, stalk.normal.z);
  Pose base = stalk.pitched(0.7 * elevation + foliage.droop + scatter(random, foliage.disorder));
  base = base.rolled(scatter(random, foliage.disorder));
  Blade blade = foliage.blade;
  blade.width *= length * vary(random, 0.08);
  blade.cup += scatter(random, foliage.disorder);
  blade.twist = scatter(random, foliage.disorder);
  const Course course{.length = length,
                      .arch = foliage.arch * vary(random, 0.3),
                      .sway = scatter(random, 0.15),
                      .steps = foliage.steps};
  add_blade(surface, random, Axis(base, course), blade);
}

/// A petiole, which is returned for its blades to be set on.
inline Axis add_stalk(Surface& surface, Random& random, const Pose& base, double length, double radius, double arch) {
  Axis stalk(base, {.length = length, .arch = arch, .sway = scatter(random, 0.2), .steps = 4});
  add_tube(surface, stalk, {.base = radius, .tip = 0.75 * radius, .sides = 4});
  return stalk;
}

/// Two like leaves on opposite sides of a node, such as cotyledons.
inline void add_leaf_pair(Surface& surface, Random& random, const Pose& node, double stalk_length, double stalk_radius,
                          double length, const Foliage& foliage) {
  const double spread = random.uniform(0.6, 1.3);
  for (const double heading : {0.0, half_turn + scatter(random, 0.15)}) {
    const Pose base = node.rolled(heading).pitched(spread + scatter(random, 0.12));
    const Axis stalk = add_stalk(surface, random, base, stalk_length, stalk_radius, 0.35);
    add_broad_leaf(surface, random, stalk.tip(), length * vary(random, 0.07), foliage);
  }
}

/// The turn from one leaf to the next in a spiral.
inline constexpr double golden_angle = 2.4;

/// The size of a leaf relative to a grown one, `age` leaves after it appeared, if growing takes `duration` leaves.
inline double expansion(double age, double duration) { return std::min(1.0, 0.15 + 0.85 * age / duration); }

}  // namespace mrc::detail::procedural
