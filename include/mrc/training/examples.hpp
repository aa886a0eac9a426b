#pragma once

#include <utility>
#include <vector>

#include "mrc/shapes/dense_scan.hpp"
#include "mrc/training/dataset.hpp"

namespace mrc {

/// A complete cloud and a scan of it, both in the frame that the scan alone would be given.
struct Example {
  std::vector<Point<float>> truth;
  VirtualScan<float> scan;
};

/// Deforms and turns one of the data set's clouds at random, and scans it.
inline Example make_example(const Dataset& data, Size index, const CompactTraining& settings, Random& random) {
  auto [truth, spacing] = data.placed(index, settings.placement);
  deform(truth, settings.stretch, settings.bend, random);
  VirtualScan<float> scan;
  if (settings.degradation.face_on > 0 && random.uniform() < settings.degradation.face_on) {
    scan = degrade(truth, spacing, settings.degradation, random, /*face_on=*/true);
    Random alike = random;
    turn(scan.points, settings.placement.rotation, alike);
    turn(truth, settings.placement.rotation, random);
  } else {
    turn(truth, settings.placement.rotation, random);
    scan = degrade(truth, spacing, settings.degradation, random);
  }
  const Frame frame = settings.placement.frame(Frame{}, bounds(scan.points));
  scan.points = frame.enter(scan.points);
  return {frame.enter(truth), std::move(scan)};
}

/// The same with the data set's dense clouds, and the flaws that show at the scale of a leaf.
inline DenseScan make_dense_example(const Dataset& data, Size index, const CompactTraining& settings, Random& random) {
  auto [cloud, spacing] = data.placed_densely(index, settings.placement);
  deform(cloud, settings.stretch, settings.bend, random);
  turn(cloud, settings.placement.rotation, random);
  const DenseScan scan = scan_densely(std::move(cloud), spacing, random);
  const Frame frame = settings.placement.frame(Frame{}, bounds(scan.points));
  return {frame.enter(scan.truth), frame.enter(scan.points)};
}

}  // namespace mrc
