#pragma once

#include <utility>
#include <vector>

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
  turn(truth, settings.placement.rotation, random);
  VirtualScan<float> scan = degrade(truth, spacing, settings.degradation, random);
  const Frame frame = settings.placement.frame(Frame{}, bounds(scan.points));
  scan.points = frame.enter(scan.points);
  return {frame.enter(truth), std::move(scan)};
}

}  // namespace mrc
