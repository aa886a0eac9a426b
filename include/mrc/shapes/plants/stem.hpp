#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "mrc/shapes/plants/body.hpp"
#include "mrc/shapes/solids.hpp"

namespace mrc::detail::procedural {

/// How a stem departs from a smooth tube. Sizes are fractions of its radius.
struct StemRelief {
  double foot = 0;          ///< The widening at the base.
  double belly = 0;         ///< The widening in the middle, as of an ear.
  double neck = 0;          ///< The fraction of the length over which the tip narrows by half, into a whorl.
  double node = 0;          ///< The swelling under each leaf, on the leaf's side.
  double node_reach = 0.1;  ///< How far down that swelling starts, as a fraction of the length.
  double grooves = 0.06;
  double lumps = 0.08;
  double hair = 0;      ///< Hairs and florets reach a scan as a rough skin.
  bool closed = false;  ///< Whether the tip is a dome, rather than carrying a blade.

  double profile(double along) const {
    const double narrowing = neck > 0 ? 0.5 * std::exp((along - 1) / neck) : 0;
    return 1 + foot * std::exp(-9 * along) + belly * 4 * along * (1 - along) - narrowing;
  }
};

/// A stem's midline and the nodes on it.
class Shoot {
 public:
  Shoot(const Pose& base, const Course& course) : axis_(base, course) {}

  const Axis& axis() const { return axis_; }

  /// Makes a node at a `fraction` of the length. A leaf pitched off the returned pose leaves towards `heading`.
  Pose sprout(double fraction, double heading) {
    const Pose pose = axis_.at(fraction).rolled(heading);
    nodes_.push_back({fraction, -1 * pose.normal});
    return pose;
  }

  /// Towards the leaves just above `along`, and of length 1 at a node.
  Vector swelling(double along, double reach) const {
    Vector sum;
    for (const auto& [fraction, outward] : nodes_) {
      const double below = (fraction - along) / reach;
      const double nearness = std::max(0.0, 1 - std::max(below, -3 * below));
      sum = sum + nearness * nearness * outward;
    }
    return (1 / std::max(1.0, norm(sum))) * sum;
  }

 private:
  struct Node {
    double fraction;
    Vector outward;
  };

  Axis axis_;
  std::vector<Node> nodes_;
};

/// Cylinders that stay within a wall of the given radius at each step.
inline std::vector<Cylinder> stem_inside(const Axis& axis, const std::vector<double>& radii, double flatness) {
  constexpr int stride = 4;
  std::vector<Cylinder> inside;
  for (int first = 0; first < axis.steps(); first += stride) {
    const int last = std::min(first + stride, axis.steps());
    const double radius = 0.9 * flatness * std::min(radii[first], radii[last]);
    inside.push_back({axis[first].position, axis[last].position, radius});
  }
  return inside;
}

/// To be called after the shoot's last `sprout`. The base is open, as where a scan is cut from its pot.
inline void add_stem(Body& body, Random& random, const Shoot& shoot, const Girth& girth, const StemRelief& relief) {
  const Axis& axis = shoot.axis();
  const Noise lumps(random), grooves(random);
  std::vector<double> radii;
  std::vector<Vector> swellings;
  for (int step = 0; step <= axis.steps(); ++step) {
    const double along = axis.along(step);
    const double dome = relief.closed && step == axis.steps() ? 0.1 : 1;
    radii.push_back(girth.radius_at(along) * relief.profile(along) * dome * (1 + relief.lumps * lumps(step / 4.0)));
    swellings.push_back(relief.node * shoot.swelling(along, relief.node_reach));
  }
  const auto offset = [&](int step, double angle, Vector outward) {
    const double hair = random.uniform();
    const double skin = relief.grooves * grooves(1.5 * angle, step / 12.0) + relief.hair * hair * hair * hair;
    const double swelling = std::max(0.0, dot(outward, swellings[step]));
    return radii[step] * (1 + skin + swelling) * outward;
  };
  Patch wall{tube_grid(axis, girth, offset), static_cast<std::size_t>(axis.steps() + 1)};
  body.add_stem(std::move(wall), stem_inside(axis, radii, girth.flatness));
}

}  // namespace mrc::detail::procedural
