#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "mrc/shapes/chance.hpp"
#include "mrc/shapes/pose.hpp"

namespace mrc::detail::procedural {

/// How an axis curves. Angles are radians over its whole length.
struct Course {
  double length = 1;
  double arch = 0;
  double arch_delay = 1;  ///< Above 1 the arch gathers towards the tip, below 1 towards the base.
  double sway = 0;
  double sag = 0;  ///< Negative for a shoot that rights itself.
  double kink = 0, kink_at = 0.5;
  double flare = 0;  ///< A turn that is over within the first fifth, as where a blade leaves its sheath.
  double meander = 0, meander_phase = 0;  ///< A slow wave in both directions, since no real midrib is a clean arc.
  int steps = 6;
};

/// The midline of a stem, a stalk or a leaf.
class Axis {
 public:
  Axis(Pose pose, const Course& course) {
    poses_.reserve(course.steps + 1);
    poses_.push_back(pose);
    const double share = 1.0 / course.steps;
    double arched = 0, swayed = 0;
    for (int step = 0; step < course.steps; ++step) {
      const double along = (step + 1) * share, wander = course.meander * along;
      const double arch = course.arch * std::pow(along, course.arch_delay) +
                          course.flare * (1 - std::exp(-12 * along)) +
                          wander * std::sin(9 * along + course.meander_phase);
      const double sway = course.sway * along + wander * std::sin(7 * along + 3 * course.meander_phase);
      const double kink = step == static_cast<int>(course.kink_at * course.steps) ? course.kink : 0;
      pose = pose.advanced(course.length * share / 2).pitched(arch - arched + kink).yawed(sway - swayed);
      pose = pose.sagged(course.sag * share).advanced(course.length * share / 2);
      poses_.push_back(pose);
      arched = arch;
      swayed = sway;
    }
  }

  int steps() const { return static_cast<int>(poses_.size()) - 1; }
  double along(int step) const { return static_cast<double>(step) / steps(); }
  const Pose& operator[](int step) const { return poses_[step]; }
  const Pose& tip() const { return poses_.back(); }

  /// The pose at a `fraction` of the length, in [0, 1].
  Pose at(double fraction) const {
    const int step = std::min(static_cast<int>(fraction * steps()), steps() - 1);
    const double rest = fraction * steps() - step;
    Pose pose = poses_[rest < 0.5 ? step : step + 1];
    pose.position = (1 - rest) * poses_[step].position + rest * poses_[step + 1].position;
    return pose;
  }

 private:
  std::vector<Pose> poses_;
};

/// The turn from one leaf or branch to the next in a spiral.
inline constexpr double golden_angle = 2.4;

/// The foot of a shoot that leans by about `deviation` radians in any direction.
inline Pose leaning(Random& random, double deviation) {
  const Pose facing = Pose{}.rolled(random.uniform(0, full_turn));
  const Pose tilted = facing.pitched(scatter(random, deviation));
  return tilted.yawed(scatter(random, deviation));
}

}  // namespace mrc::detail::procedural
