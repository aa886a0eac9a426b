#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "mrc/completion/additions.hpp"
#include "mrc/completion/scan_frame.hpp"
#include "mrc/geometry/metrics.hpp"

namespace mrc {

/// Everything is in the scan's own coordinates and units.
struct Completion {
  Status status = Status::completed;
  std::vector<Point<double>> points;  ///< The scan's finite points, unchanged and in order, then the added ones.
  Size measured = 0;                  ///< How many of those are the scan's.
  /// For each added point, the chance that it is within 3% of the whole shape's diagonal of the true surface.
  /// NaN from a prior of the paper's model.
  std::vector<float> confidences;
  std::vector<Point<double>> generated;  ///< The generator's whole cloud, guesses included: the paper's output.
  Coverage fit;                          ///< How well that cloud explains the scan.
};

/// Completes scans with one prior. Use one completer, with its own back end, for each thread.
template <Backend B>
class Completer {
 public:
  Completer(B& backend, const Prior& prior, const CompletionSettings& settings = {})
      : backend_(&backend), prior_(prior), settings_(settings) {
    settings.check();
    if (prior.is_compact()) {
      compact_ = std::make_unique<CompactProposer<B>>(backend, prior, settings);
    } else {
      paper_ = std::make_unique<PaperProposer<B>>(backend, prior, settings);
    }
  }

  /// `scan` is one cloud in host memory; non-finite points are left out. Each `variant` is another completion of it.
  /// Throws mrc::Error if the scan has too few points, or is outside the frame of a prior that expects one.
  template <class T>
  Completion operator()(const Points<T>& scan, const InversionCallback& callback = {}, Size variant = 0) {
    Completion result;
    result.points = finite_points(scan);
    result.measured = std::ssize(result.points);
    const Frame frame = scan_frame(prior_, result.points, settings_.up);
    const std::vector<Point<float>> local = frame.enter(result.points);

    Random random(settings_.seed, variant);
    const Proposal proposal =
        compact_ ? (*compact_)(local, variant, random, callback) : (*paper_)(local, variant, random, callback);
    result.status = proposal.status;
    if (result.status == Status::cancelled) return result;
    for (const Point<float>& point : proposal.points) result.generated.push_back(frame.leave(point));
    const Coverage fit =
        coverage(*backend_, ResidentCloud(*backend_, local).view(), ResidentCloud(*backend_, proposal.points).view())
            .front();
    result.fit = {fit.ucd * frame.radius * frame.radius, fit.uhd * frame.radius};
    if (result.status == Status::refused) return result;

    std::optional<Point<float>> sensor;
    if (settings_.sensor) sensor = frame.enter(*settings_.sensor);
    const Offspring added = choose_additions(*backend_, proposal, local, settings_.added_points, sensor, random);
    for (const Point<float>& point : added.points) result.points.push_back(frame.leave(point));
    result.confidences = select(proposal.confidences, added.parents);
    return result;
  }

 private:
  B* backend_;
  Prior prior_;
  CompletionSettings settings_;
  std::unique_ptr<CompactProposer<B>> compact_;
  std::unique_ptr<PaperProposer<B>> paper_;
};

}  // namespace mrc
