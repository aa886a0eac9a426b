#pragma once

// What each model proposes for a scan, in the networks' frame.

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "mrc/completion/calibration.hpp"
#include "mrc/completion/settings.hpp"
#include "mrc/geometry/farthest_points.hpp"
#include "mrc/inversion/inverter.hpp"
#include "mrc/losses/completion.hpp"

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
};

/// The prior's model is known only at run time.
class Proposer {
 public:
  virtual ~Proposer() = default;
  virtual Proposal operator()(const std::vector<Point<float>>& scan, Size variant, Random& random,
                              const InversionCallback& callback) = 0;
};

/// The paper's model: a long inversion, all of which is taken on trust.
template <Backend B>
class PaperProposer final : public Proposer {
 public:
  PaperProposer(B& backend, const Prior& prior, const CompletionSettings& settings)
      : backend_(&backend), inverter_(backend, prior, settings.paper), jitter_(settings.jitter) {}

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

/// The compact model: the consensus of several views, with calibrated confidences.
template <Backend B>
class CompactProposer final : public Proposer {
 public:
  CompactProposer(B& backend, const Prior& prior, CompletionSettings settings)
      : backend_(&backend),
        recipe_(prior.compact()),
        settings_(std::move(settings)),
        inverter_(backend, prior),
        calibration_(prior) {}

  Proposal operator()(const std::vector<Point<float>>& scan, Size /*variant*/, Random& random,
                      const InversionCallback& callback) override {
    const Views views(*backend_, inverter_, recipe_, thinned(scan, random), settings_.views, random);
    const bool refused = settings_.refuse_foreign && calibration_.is_foreign(views.summary());
    // A refused scan still reports how the generator fits it, and for that one view is enough.
    const Size count = refused ? 1 : settings_.views;
    const auto consulted = views.consult(count, refused ? 0 : settings_.steps, settings_.jitter, callback);
    if (!consulted) return {Status::cancelled};
    const Consensus& consensus = *consulted;
    if (!std::isfinite(consensus.diagonal)) throw Error("the prior's answer is not finite");
    Proposal proposal{refused ? Status::refused : Status::completed,
                      consensus.points,
                      {},
                      distances(*backend_, consensus.points, scan)};
    for (Size i = 0; i < std::ssize(proposal.points); ++i) {
      const float confidence = calibration_.confidence(evidence(consensus, i, proposal.gaps[i]), count);
      const double error = (std::exp(consensus.log_errors[i]) - finest_error) * consensus.diagonal;
      const bool beside_scan = proposal.gaps[i] < right_distance * consensus.diagonal;
      const bool fuzz = beside_scan && error > most_error_per_gap * proposal.gaps[i];
      proposal.confidences.push_back(confidence);
      proposal.trusted.push_back(confidence >= settings_.min_confidence && !fuzz);
    }
    return proposal;
  }

 private:
  static constexpr double most_error_per_gap = 0.8;

  /// Every view samples the scan afresh, so a large one is first brought down to an even few thousand points.
  std::vector<Point<float>> thinned(const std::vector<Point<float>>& scan, Random& random) {
    constexpr Size drawn = 32768, kept = 4096;
    if (std::ssize(scan) <= kept) return scan;
    std::vector<Point<float>> some(std::min<Size>(std::ssize(scan), drawn));
    for (Size i = 0; i < std::ssize(some); ++i)
      some[i] = scan[some.size() < scan.size() ? random.below(std::ssize(scan)) : i];
    return select(some, farthest_points(*backend_, ResidentCloud(*backend_, some).view(), kept / 2));
  }

  B* backend_;
  CompactRecipe recipe_;
  CompletionSettings settings_;
  GuidedInverter<B> inverter_;
  Calibration calibration_;
};

}  // namespace mrc
