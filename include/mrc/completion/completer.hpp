#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "mrc/completion/additions.hpp"
#include "mrc/completion/framed_scan.hpp"
#include "mrc/geometry/metrics.hpp"
#include "mrc/models/compact/proposer.hpp"
#include "mrc/models/paper/proposer.hpp"
#include "mrc/models/sparse/refiner.hpp"
#include "mrc/models/sparse/selection.hpp"

namespace mrc {

/// Everything is in the scan's own coordinates and units.
struct Completion {
  Status status = Status::completed;
  std::vector<Point<double>> points;  ///< The scan's finite points, unchanged and in order, then the added ones.
  Size measured = 0;                  ///< How many of those are the scan's.
  /// For each added point, the chance that it is within `tolerance` of the true surface. NaN from the paper's model.
  std::vector<float> confidences;
  std::vector<Point<double>> generated;  ///< The generator's whole cloud, guesses included: the paper's output.
  Coverage fit;                          ///< How well that cloud explains the scan.
  std::vector<float> generated_confidences = {};  ///< That each point of it is within 3% of its diagonal.
  Size strays = 0;  ///< Measured points that were passed through, but took no part in the completion or the fit,
  std::vector<Index> stray_indices = {};  ///< and where they are in `points`, ascending.
  /// A cell of the sparse model, or without one 3% of the whole shape's diagonal. NaN if there are no confidences.
  double tolerance = std::numeric_limits<double>::quiet_NaN();
  /// How much of the surface near the scan a sparse model expects it to lack, as a share of the scan's own. Else 0.
  double unseen = 0;
};

/// Completes scans with one prior. Use one completer, with its own back end, for each thread.
template <Backend B>
class Completer {
 public:
  Completer(B& backend, const Prior& prior, const CompletionSettings& settings = {});

  /// `scan` is one cloud in host memory; non-finite points are left out. Each `variant` is another completion of it.
  /// Nothing is generated below the height `floor`, where the ground or a pot is.
  /// Throws mrc::Error if the scan has too few points, or is outside the frame of a prior that expects one.
  template <class T>
  Completion operator()(const Points<T>& scan, const InversionCallback& callback = {}, Size variant = 0,
                        double floor = no_floor) {
    return complete(finite_points(scan, scan.size / 3), callback, variant, floor);
  }

 private:
  /// So many of a scan's points are far denser than the generator's, and show its shape as well as all would.
  static constexpr Size most_searched = 1 << 17;

  Completion complete(std::vector<Point<double>> scan, const InversionCallback& callback, Size variant, double floor);

  /// Takes the scan, so that its memory is free before the result grows.
  Coverage fit(std::vector<Point<float>> scan, const std::vector<Point<float>>& generated, double unit) const {
    detail::DistanceSummary gaps;
    for (const float gap : distances(*backend_, scan, generated)) gaps.add(gap * unit);
    return gaps.coverage();
  }

  B* backend_;
  Prior prior_;
  CompletionSettings settings_;
  std::unique_ptr<Proposer> propose_;
  std::unique_ptr<Refiner<B>> refine_;  ///< Null unless the prior has a sparse model.
};

// These two are outside the class, and so not inline, for `extern template` to spare a file all the networks.

template <Backend B>
Completer<B>::Completer(B& backend, const Prior& prior, const CompletionSettings& settings)
    : backend_(&backend), prior_(prior), settings_(settings) {
  settings.check();
  if (prior.is_compact()) {
    propose_ = std::make_unique<CompactProposer<B>>(backend, prior, settings.for_compact(prior.refines()));
  } else {
    propose_ = std::make_unique<PaperProposer<B>>(backend, prior, settings.for_paper(), settings.jitter);
  }
  if (prior.refines()) refine_ = std::make_unique<Refiner<B>>(backend, prior);
}

template <Backend B>
Completion Completer<B>::complete(std::vector<Point<double>> scan, const InversionCallback& callback, Size variant,
                                  double floor) {
  Completion result;
  result.points = std::move(scan);
  result.measured = std::ssize(result.points);
  FramedScan framed = frame_scan(*backend_, prior_, result.points, settings_);
  const Frame& frame = framed.frame;
  result.strays = std::ssize(framed.strays);
  result.stray_indices = std::move(framed.strays);
  const std::vector<Point<float>> sample = at_most<float>(most_searched, framed.points);

  Random random(settings_.seed, variant);
  Proposal proposal = (*propose_)(sample, variant, random, callback);
  result.status = proposal.status;
  if (result.status == Status::cancelled) return result;
  const double local_floor = (floor - height(frame.centre, frame.up)) / frame.radius;
  if (result.status == Status::completed) cut_below(proposal, local_floor);
  if (proposal.points.size() < 2) throw UnusableCloud("all that the prior proposes is below the floor");
  result.generated = frame.leave(proposal.points);
  result.generated_confidences = proposal.confidences;
  result.fit = fit(std::move(framed.points), proposal.points, frame.radius);
  if (result.status == Status::refused) return result;

  const double scan_spacing = spacing(*backend_, sample);
  if (refine_) {
    const CellGrid grid(prior_.sparse_recipe().model, bounds(sample), scan_spacing);
    std::vector<Candidate> candidates = (*refine_)(grid, sample, proposal);
    result.unseen = unseen_share(candidates, grid, std::ssize(sample), settings_.sparse_passes());
    std::erase_if(candidates, [&](const Candidate& candidate) { return candidate.point[2] < local_floor; });
    proposal =
        select_candidates(*backend_, candidates, sample, prior_.sparse_recipe().model, grid, settings_.min_confidence);
  }
  result.tolerance = proposal.tolerance * frame.radius;

  std::optional<Point<float>> sensor;
  if (settings_.sensor) sensor = frame.enter(*settings_.sensor);
  const AddedPoints added = choose_additions(*backend_, proposal, sample, scan_spacing, result.measured - result.strays,
                                             settings_.added_points, sensor, random);
  result.points.reserve(result.measured + added.size());
  for (const Point<float>& point : added.points) result.points.push_back(frame.leave(point));
  result.confidences = select(proposal.confidences, added.parents);
  return result;
}

}  // namespace mrc
