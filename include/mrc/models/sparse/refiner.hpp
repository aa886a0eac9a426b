#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "mrc/models/sparse/network.hpp"
#include "mrc/prior/prior.hpp"

namespace mrc {

/// The sparse network with a prior's weights.
template <Backend B>
class Refiner {
 public:
  Refiner(B& backend, const Prior& prior)
      : model_(prior.sparse_recipe().model),
        turns_(prior.placement().rotation != Rotation::none),
        tape_(backend),
        network_(backend, model_) {
    network_.parameters().load(*prior.weights);
  }

  /// Makes a pass for each part of the guide, with the grid laid over the scan in another way. What is really there
  /// comes back each time.
  std::vector<Candidate> operator()(const CellGrid& grid, const std::vector<Point<float>>& scan,
                                    const Proposal& guide) {
    const Size passes = std::max<Size>(std::ssize(guide.parts), 1);
    constexpr double golden_angle = 2.4, shift_in_cells = 0.19;
    std::vector<std::vector<Candidate>> found;
    for (Size pass = 0; pass < passes; ++pass) {
      const double heading = turns_ ? golden_angle * static_cast<double>(pass) : 0;
      std::vector<Point<float>> turned = scan;
      Proposal turned_guide = guide.parts.empty() ? guide : guide.parts[pass];
      rotate(turned, Axis::z, heading);
      rotate(turned_guide.points, Axis::z, heading);
      CellGrid laid = grid;
      laid.box = bounds(turned);
      laid.shift = shift_in_cells * static_cast<double>(pass);

      std::vector<Candidate>& candidates = found.emplace_back(run(laid, turned, turned_guide));
      std::vector<Point<float>> places = places_of(candidates);
      rotate(places, Axis::z, -heading);
      for (std::size_t i = 0; i < places.size(); ++i) candidates[i].point = places[i];
    }
    return pool_passes(tape_.backend(), found, grid.side);
  }

 private:
  /// One for each cell that the network keeps and the scan has no point in.
  std::vector<Candidate> run(const CellGrid& grid, const std::vector<Point<float>>& scan, const Proposal& guide) {
    tape_.reset();
    const SparseOutput<B> output = network_(tape_, describe_scan(model_, grid, scan, guide));
    const std::vector<Point<float>> places = to_points(to_host(output.points));
    const auto chances = to_host(sigmoid(output.logits));
    const auto importance = to_host(output.importance);
    const Frame frame = grid.frame();
    std::vector<Candidate> candidates;
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (importance[i] == 0) continue;
      Candidate& candidate = candidates.emplace_back();
      std::ranges::copy(frame.leave(places[i]), candidate.point.begin());
      std::copy_n(&chances[i * cell_tolerances.size()], cell_tolerances.size(), candidate.chances.begin());
    }
    return candidates;
  }

  SparseSettings model_;
  bool turns_;
  Tape<B> tape_;
  SparseNetwork<B> network_;
};

}  // namespace mrc
