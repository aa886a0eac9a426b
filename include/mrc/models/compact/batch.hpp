#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "mrc/models/compact/loss.hpp"
#include "mrc/training/examples.hpp"

namespace mrc {

template <Backend B>
struct Batch {
  Clouds<B> scans;  ///< Each repeats its points up to the size of its truth.
  Truth<B> truth;
};

/// Examples from the data set's training part, on a tape.
template <Backend B>
Batch<B> draw_batch(Tape<B>& tape, const Dataset& data, const CompactTraining& settings, Random& random) {
  using T = B::Scalar;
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
