#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "mrc/geometry/spacing.hpp"
#include "mrc/models/paper/inverter.hpp"
#include "mrc/models/proposal.hpp"

namespace mrc {

/// The paper's model: a long inversion, all of which is taken on trust.
template <Backend B>
class PaperProposer final : public Proposer {
 public:
  PaperProposer(B& backend, const Prior& prior, const InversionSettings& settings, double jitter)
      : backend_(&backend), inverter_(backend, prior, settings), jitter_(jitter) {}

  Proposal operator()(const std::vector<Point<float>>& scan, Size variant, Random& random,
                      const InversionCallback& callback) override {
    bool cancelled = false;
    Inversion inversion = inverter_(
        scan, [&](Size done, Size total) { return !(cancelled = callback && !callback(done, total)); }, variant);
    if (cancelled) return {Status::cancelled};
    if (jitter_ > 0) inversion = inverter_.jitter(jitter_, random);
    if (!std::isfinite(inversion.loss)) throw Error("the inversion diverged");
    const std::size_t count = inversion.cloud.size();
    return {Status::completed, inversion.cloud, std::vector<float>(count, std::numeric_limits<float>::quiet_NaN()),
            distances(*backend_, inversion.cloud, scan), std::vector<bool>(count, true)};
  }

 private:
  B* backend_;
  Inverter<B> inverter_;
  double jitter_;
};

}  // namespace mrc
