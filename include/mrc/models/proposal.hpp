#pragma once

// What each model proposes for a scan, in the networks' frame.

#include <limits>
#include <optional>
#include <vector>

#include "mrc/core/callback.hpp"
#include "mrc/core/points.hpp"
#include "mrc/core/random.hpp"

namespace mrc {

enum class Status {
  completed,
  refused,    ///< The scan is not of the kind that the prior knows, so nothing is added.
  cancelled,  ///< By the callback; nothing is added.
};

struct Proposal {
  Status status = Status::completed;
  std::vector<Point<float>> points = {};
  std::vector<float> confidences = {};  ///< NaN from the paper's model, which has none.
  std::vector<float> gaps = {};         ///< To the scan.
  std::vector<bool> trusted = {};       ///< Likely enough to be right, and to be nearer the truth than the scan is.
  double tolerance = std::numeric_limits<double>::quiet_NaN();  ///< Within which a point is right.
  std::optional<double> spacing = {};                           ///< Of the points, if it is known.
  double doubt_power = 4;  ///< Points are drawn around each in proportion to this power of its confidence.
  std::vector<Proposal> parts =
      {};  ///< If asked for: the same from each share of the views, so that each has its own luck.
};

/// The prior's model is known only at run time.
class Proposer {
 public:
  virtual ~Proposer() = default;
  virtual Proposal operator()(const std::vector<Point<float>>& scan, Size variant, Random& random,
                              const InversionCallback& callback) = 0;
};

}  // namespace mrc
