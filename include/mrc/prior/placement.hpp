#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "mrc/geometry/frame.hpp"

namespace mrc {

/// The fewest points in a scan, a training cloud or a generated cloud.
inline constexpr Size fewest_points = 32;

/// Why the networks cannot take this cloud, if they cannot.
inline std::optional<std::string> flaw_of(const std::vector<Point<double>>& cloud) {
  if (std::ssize(cloud) < fewest_points)
    return detail::join("too few points: ", cloud.size(), ", and at least ", fewest_points, " are needed");
  const double size = bounds(cloud).longest_side();
  if (size == 0) return "all its points are in one place";
  if (!std::isfinite(size) || !all_finite(cloud)) return "its coordinates are not finite";
  return {};
}

/// The fault is the cloud's, and not the device's or the prior's, so work on other clouds can go on.
class UnusableCloud : public Error {
 public:
  using Error::Error;
};

/// Throws its flaw as UnusableCloud.
inline void check_cloud(const std::vector<Point<double>>& cloud) {
  if (const auto flaw = flaw_of(cloud)) throw UnusableCloud(*flaw);
}

/// Random turns of the training clouds: none, about the up axis, or about x, y and z as in the paper.
enum class Rotation { none, heading, all };

/// How clouds are put before the networks. Training clouds and scans go through the same rule.
struct Placement {
  bool centre = true;  ///< Centre each cloud on its own box. Otherwise all share the box of the whole training set,
  bool scale = true;   ///< and likewise for scaling the longest side to (-1, 1).
  Rotation rotation = Rotation::heading;

  bool operator==(const Placement&) const = default;

  /// For clouds that share a frame, in which the scans will be too.
  static Placement aligned() { return {false, false, Rotation::none}; }

  /// The frame for a cloud with this box.
  Frame frame(const Frame& shared, const Box& box, Axis up = Axis::z) const {
    const Frame own = Frame::around(box);
    return {centre ? own.centre : shared.centre, scale && own.radius > 0 ? own.radius : shared.radius, up};
  }
};

}  // namespace mrc
