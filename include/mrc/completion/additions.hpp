#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "mrc/completion/density.hpp"
#include "mrc/completion/free_space.hpp"
#include "mrc/models/proposal.hpp"

namespace mrc {

/// A prior knows nothing of pots and ground, and would carry a stem on into them.
inline void cut_below(Proposal& proposal, double floor) {
  std::vector<Index> kept;
  for (Index i = 0; i < std::ssize(proposal.points); ++i) {
    if (proposal.points[i][2] >= floor) kept.push_back(i);
  }
  proposal.points = select(proposal.points, kept);
  proposal.confidences = select(proposal.confidences, kept);
  proposal.gaps = select(proposal.gaps, kept);
  proposal.trusted = select(proposal.trusted, kept);
  for (Proposal& part : proposal.parts) cut_below(part, floor);
}

/// The points to add to a scan, whose parents are the proposed points. `scan` is a sample of its `measured` points.
/// All are in the networks' frame.
template <class B>
AddedPoints choose_additions(B& backend, const Proposal& proposal, const std::vector<Point<float>>& scan,
                             double scan_spacing, Size measured, std::optional<Size> count,
                             std::optional<Point<float>> sensor, Random& random) {
  constexpr double least_gap = 0.6, longest_side = 3;  // In the proposal's spacings: to the scan, and of a triangle.
  constexpr double most_per_measured = 4, most_at_first = 5e5, most_per_further = 0.25;
  constexpr int most_redraws = 20;  // Of the points that fell in free space.
  const double own_spacing = proposal.spacing ? *proposal.spacing : spacing(backend, proposal.points);
  std::optional<FreeSpace<B>> free_space;
  if (sensor) free_space.emplace(backend, *sensor, scan);
  AddedPoints added;
  const auto clear_free_space = [&](Size first) {
    if (free_space) added.erase_from(first, free_space->contains(std::span(added.points).subspan(first)));
  };

  for (Index i = 0; i < std::ssize(proposal.points); ++i) {
    const bool measured_already = proposal.gaps[i] < least_gap * own_spacing;
    if (proposal.trusted[i] && !measured_already) added.add(proposal.points[i], i);
  }
  clear_free_space(0);
  if (count && *count <= added.size())
    return added.only(farthest_points(backend, ResidentCloud(backend, added.points).view(), *count));

  // A sparse scan is filled in at the generator's density. A dense one's spacing can be as small as its noise, or 0
  // with repeated points, so it never gets more than a few times its own number, and a huge one gets only a share.
  const auto size = static_cast<double>(measured);
  const double most = std::min(most_per_measured * size, most_at_first + most_per_further * size);
  const Densifier densifier(backend, added, proposal, longest_side * own_spacing);
  if (densifier.area() == 0) return added;
  const double sampled = static_cast<double>(scan.size()) / size;
  const double as_dense = std::min(densifier.area() / (scan_spacing * scan_spacing * sampled), most);
  const Size wanted = count.value_or(static_cast<Size>(as_dense));
  added.reserve(wanted);
  for (int round = 0; round < most_redraws && added.size() < wanted; ++round) {
    const Size first = added.size();
    while (added.size() < wanted) densifier.draw(random, added);
    clear_free_space(first);
  }
  return added;
}

}  // namespace mrc
