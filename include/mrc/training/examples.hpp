#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "mrc/losses/completion.hpp"
#include "mrc/shapes/degradation.hpp"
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

template <Backend B>
struct Batch {
  Clouds<B> scans;  ///< Each repeats its points up to the size of its truth.
  Truth<B> truth;
};

/// Examples from the data set's training part, on a tape.
template <Backend B>
Batch<B> draw_batch(Tape<B>& tape, const Dataset& data, const CompactTraining& settings, Random& random) {
  using T = typename B::Scalar;
  const Size batch = settings.batch, size = data.cloud_size();
  const std::uint64_t seed = random.below(std::numeric_limits<Size>::max());
  std::vector<T> scans(batch * size * 3), truths(scans.size()), hidden(batch * size, 1), units(batch);
  const auto draw = [&](Size i) {
    Random own(seed, i);
    const auto [truth, scan] = make_example(data, data.draw(own, Dataset::Part::training), settings, own);
    for (Size j = 0; j < size; ++j) {
      std::ranges::copy(scan.points[j % std::ssize(scan.points)], &scans[(i * size + j) * 3]);
      std::ranges::copy(truth[j], &truths[(i * size + j) * 3]);
    }
    for (const Index seen : scan.seen) hidden[i * size + seen] = 0;
    units[i] = static_cast<T>(1 / bounds(truth).diagonal());
  };
  tape.backend().for_each_on_host(draw, batch);
  return {{tape.upload(scans.data(), batch * size, 3), batch},
          {{tape.upload(truths.data(), batch * size, 3), batch},
           tape.upload(hidden.data(), batch * size, 1),
           tape.upload(units.data(), batch, 1)}};
}

}  // namespace mrc
