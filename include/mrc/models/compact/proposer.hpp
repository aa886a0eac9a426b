#pragma once

#include <cmath>
#include <vector>

#include "mrc/geometry/thinning.hpp"
#include "mrc/models/compact/calibration.hpp"
#include "mrc/models/compact/consensus_settings.hpp"
#include "mrc/models/compact/loss.hpp"
#include "mrc/models/proposal.hpp"

namespace mrc {

/// The compact model: the consensus of several views, with calibrated confidences.
template <Backend B>
class CompactProposer final : public Proposer {
 public:
  CompactProposer(B& backend, const Prior& prior, const ConsensusSettings& settings)
      : backend_(&backend),
        recipe_(prior.compact()),
        settings_(settings),
        network_(backend, prior),
        calibration_(prior) {}

  Proposal operator()(const std::vector<Point<float>>& scan, Size /*variant*/, Random& random,
                      const InversionCallback& callback) override {
    // Every view samples the scan afresh, so a large one is thinned first.
    const Views views(*backend_, network_, recipe_, detail::even_sample(*backend_, scan, random), settings_.views,
                      random);
    const bool refused = settings_.refuse_foreign && calibration_.is_foreign(views.summary());
    // A refused scan still reports how the generator fits it, and for that one view is enough.
    const Size count = refused ? 1 : settings_.views;
    const auto decoded = views.decode(count, refused ? 0 : settings_.steps, settings_.jitter, callback);
    if (!decoded) return {Status::cancelled};
    Proposal proposal = judge(views.consensus(*decoded), scan);
    if (refused) proposal.status = Status::refused;
    for (Size part = 0; !refused && settings_.parts > 1 && part < settings_.parts; ++part)
      proposal.parts.push_back(judge(views.consensus(*decoded, part, settings_.parts), scan));
    return proposal;
  }

 private:
  static constexpr double most_error_per_gap = 0.8;

  Proposal judge(const Consensus& consensus, const std::vector<Point<float>>& scan) const {
    if (!std::isfinite(consensus.diagonal)) throw Error("the prior's answer is not finite");
    Proposal proposal{.points = consensus.points, .gaps = distances(*backend_, consensus.points, scan)};
    for (Size i = 0; i < std::ssize(proposal.points); ++i) {
      const float confidence = calibration_.confidence(evidence(consensus, i, proposal.gaps[i]), consensus.views);
      const double error = (std::exp(consensus.log_errors[i]) - finest_error) * consensus.diagonal;
      const bool beside_scan = proposal.gaps[i] < right_distance * consensus.diagonal;
      const bool fuzz = beside_scan && error > most_error_per_gap * proposal.gaps[i];
      proposal.confidences.push_back(confidence);
      proposal.trusted.push_back(confidence >= settings_.min_confidence.value_or(recipe_.model.threshold) && !fuzz);
    }
    proposal.tolerance = right_distance * consensus.diagonal;
    return proposal;
  }

  B* backend_;
  CompactRecipe recipe_;
  ConsensusSettings settings_;
  CompactNetwork<B> network_;
  Calibration calibration_;
};

}  // namespace mrc
