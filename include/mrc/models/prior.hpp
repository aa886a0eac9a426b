#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "mrc/core/tensor.hpp"
#include "mrc/geometry/frame.hpp"
#include "mrc/models/settings.hpp"

namespace mrc {

/// What a prior was trained on.
struct DataSummary {
  Size clouds = 0;
  std::uint64_t checksum = 0;  ///< Of the prepared clouds, so that a run cannot resume on other data unnoticed.
  Frame frame;                 ///< Around all the clouds together.
};

/// Trained networks on the host. Copies share the weights, which never change, so threads can share a prior.
struct Prior {
  ModelSettings model;
  TrainingSettings training;
  DataSummary data;
  Size steps = 0;  ///< Generator steps taken.
  std::shared_ptr<const NamedTensors> weights;
};

/// All that training needs to continue exactly.
struct Checkpoint {
  Prior prior;
  NamedTensors optimiser;
};

/// Throws mrc::Error, with the cause, if the networks cannot take this cloud.
inline void check_cloud(const std::vector<Point<double>>& cloud) {
  if (std::ssize(cloud) < fewest_points) {
    throw Error(detail::join("too few points: ", cloud.size(), ", and at least ", fewest_points, " are needed"));
  }
  const double size = bounds(cloud).longest_side();
  if (size == 0) throw Error("all its points are in one place");
  if (!std::isfinite(size) || !std::all_of(cloud.begin(), cloud.end(), is_finite))
    throw Error("its coordinates are not finite");
}

/// The frame in which the networks see a cloud with this box. Training clouds and scans go through the same rule.
inline Frame network_frame(const TrainingSettings& training, const Frame& shared, const Box& box, Axis up) {
  const Frame own = Frame::around(box);
  return {training.centre ? own.centre : shared.centre, training.scale ? own.radius : shared.radius, up};
}

}  // namespace mrc
