#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "mrc/core/convolution.hpp"
#include "mrc/prior/settings.hpp"

namespace mrc {

/// The shape of the sparse model. Each list has an entry for each level of cells, coarsest first.
struct SparseSettings {
  std::vector<Size> widths{64, 64, 64, 48, 32, 32};
  std::vector<Size> encoder_blocks{1, 1, 1, 1, 1, 1};
  std::vector<Size> decoder_blocks{2, 2, 2, 3, 3, 2};
  double cell = 0.005;     ///< The side of the finest cells in diagonals of the scan's box, unless the scan is sparser.
  double threshold = 0.7;  ///< The least chance of being right with which a point is added by default,
  double far_threshold = 0.8;  ///< and the same for one in a wide gap, which is judged by a wider tolerance.

  bool operator==(const SparseSettings&) const = default;

  Size levels() const { return std::ssize(widths); }

  /// Throws std::invalid_argument with the setting at fault.
  void check() const {
    constexpr Size most_levels = 10, widest = 1024, deepest = 16;
    detail::require(levels() >= 2 && levels() <= most_levels && encoder_blocks.size() == widths.size() &&
                        decoder_blocks.size() == widths.size(),
                    "the sparse model needs a width and numbers of blocks for each of 2 to ", most_levels, " levels");
    for (Size level = 0; level < levels(); ++level) {
      detail::require(widths[level] > 0 && widths[level] <= widest && widths[level] % sparse_width_unit == 0,
                      "the sparse model's widths must be multiples of 16 up to ", widest, ", got ", widths[level]);
      const auto [fewest, most] = std::minmax(encoder_blocks[level], decoder_blocks[level]);
      detail::require(fewest >= 0 && most <= deepest, "a level can have 0 to ", deepest, " blocks");
    }
    detail::require(cell >= 0.001 && cell <= 0.1, "the cell must be from 0.001 to 0.1 diagonals, got ", cell);
    for (const double chance : {threshold, far_threshold}) detail::check_share("a threshold", chance);
  }
};

/// How the sparse model is trained. Clouds are placed and deformed as they are for its guide.
struct SparseTraining {
  Size batch = 4;
  double rate = 4e-3;
  double guide_share = 0.6;  ///< Of a run, for training the compact model first.
  /// In so many first steps the true cells are kept, so that fine levels learn before coarse ones are right. Any
  /// longer, and they would betray the truth to the confidences.
  Size forced_steps = 100;

  bool operator==(const SparseTraining&) const = default;

  void check() const {
    detail::check_batch_and_rate(batch, rate);
    detail::check_share("the guide's share", guide_share);
  }
};

}  // namespace mrc
