#pragma once

// Which candidates to add. A point helps only where the gap that it fills is wider than its error. So the precise ones
// come first and continue the scan's surfaces, and vaguer ones may then mark what is still far from every point.

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "mrc/models/sparse/candidates.hpp"
#include "mrc/models/sparse/input.hpp"

namespace mrc {

/// One round of choosing. Lengths are in cells.
struct SelectionRound {
  std::size_t tolerance;  ///< Which of `cell_tolerances` a point is judged by.
  float gap;              ///< The least distance to the scan and to the points of earlier rounds.
  float cube;             ///< One point is taken from each cube of this side.
};

inline constexpr std::array<SelectionRound, 3> selection_rounds{{{0, 0.6F, 0.8F}, {2, 2.5F, 2}, {3, 5, 2}}};

/// The cells that a pass expects to be on the surface and not in the scan, for each that the scan covers.
inline double unseen_share(const std::vector<Candidate>& candidates, const CellGrid& grid, Size scan_points,
                           Size passes) {
  double expected = 0;
  for (const Candidate& candidate : candidates) expected += candidate.chances[0] / static_cast<double>(passes);
  return expected / std::max(static_cast<double>(scan_points) * std::pow(grid.spacing / grid.side, 2), 1.0);
}

/// The candidates to add to a scan, all trusted. With `min_confidence`, only the first round runs, at that threshold.
template <GeometryBackend B>
Proposal select_candidates(B& backend, const std::vector<Candidate>& candidates, std::vector<Point<float>> scan,
                           const SparseSettings& model, const CellGrid& grid, std::optional<double> min_confidence) {
  constexpr double doubt_power = 16;  // On real scans 4 gave a third more false surface, and filled no more.
  // Between a scan's own points there is no gap, unless it is so sparse that a leaf's shape is lost.
  constexpr double in_spacings = 0.75, at_most_in_finest_cells = 1.6;
  const double between_points =
      std::min(in_spacings * grid.spacing, at_most_in_finest_cells * model.cell * grid.box.diagonal());
  Proposal chosen{.tolerance = grid.side, .spacing = grid.side, .doubt_power = doubt_power};
  for (const SelectionRound& round : std::span(selection_rounds).first(min_confidence ? 1 : selection_rounds.size())) {
    const double threshold = round.tolerance == 0 ? min_confidence.value_or(model.threshold) : model.far_threshold;
    std::vector<Point<float>> places;
    std::vector<float> doubts, confidences;
    for (const Candidate& candidate : candidates) {
      if (!(candidate.chances[round.tolerance] >= threshold)) continue;
      places.push_back(candidate.point);
      doubts.push_back(1 - candidate.chances[round.tolerance]);
      confidences.push_back(candidate.chances[0]);
    }
    const std::vector<float> gaps = distances(backend, places, scan);
    const std::vector<Point<float>> in_cubes = Frame{grid.box.centre(), round.cube * grid.side}.enter(places);
    std::set<CellIndex> taken;
    for (const Index i : ascending_order(doubts)) {
      if (gaps[i] < std::max(round.gap * grid.side, between_points) || !taken.insert(cell_of(in_cubes[i])).second)
        continue;
      scan.push_back(places[i]);
      chosen.points.push_back(places[i]);
      chosen.confidences.push_back(confidences[i]);
      chosen.gaps.push_back(gaps[i]);
      chosen.trusted.push_back(true);
    }
  }
  return chosen;
}

}  // namespace mrc
