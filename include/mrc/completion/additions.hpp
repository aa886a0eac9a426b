#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "mrc/completion/density.hpp"
#include "mrc/completion/free_space.hpp"
#include "mrc/completion/proposal.hpp"

namespace mrc {

/// The points to add to a scan, whose parents are the proposed points. All are in the networks' frame.
template <class B>
Offspring choose_additions(B& backend, const Proposal& proposal, const std::vector<Point<float>>& scan,
                           std::optional<Size> count, std::optional<Point<float>> sensor, Random& random) {
  const double own_spacing = spacing(backend, ResidentCloud(backend, proposal.points).view());
  const double scan_spacing = spacing(backend, ResidentCloud(backend, scan).view());
  std::optional<FreeSpace<B>> free_space;
  if (sensor) free_space.emplace(backend, *sensor, scan);
  const auto outside_free_space = [&](const Offspring& cloud) {
    if (!free_space) return cloud;
    const std::vector<bool> inside = free_space->contains(cloud.points);
    Offspring outside;
    for (Size i = 0; i < cloud.size(); ++i) {
      if (!inside[i]) outside.add(cloud.points[i], cloud.parents[i]);
    }
    return outside;
  };

  Offspring added;
  for (Index i = 0; i < std::ssize(proposal.points); ++i) {
    const bool measured_already = proposal.gaps[i] < 0.6 * own_spacing;
    if (proposal.trusted[i] && !measured_already) added.add(proposal.points[i], i);
  }
  added = outside_free_space(added);
  if (count && *count <= added.size())
    return added.only(farthest_points(backend, ResidentCloud(backend, added.points).view(), *count));

  // A sparse scan is filled in at the generator's density. A dense one's spacing can be as small as its noise, or 0
  // with repeated points, so it never gets more than a few times its own number.
  constexpr double most_per_measured = 4;
  const Densifier densifier(backend, added, proposal.confidences, 3 * own_spacing);
  if (densifier.area() == 0) return added;
  const double as_dense =
      std::min(densifier.area() / (scan_spacing * scan_spacing), most_per_measured * static_cast<double>(scan.size()));
  const Size wanted = count.value_or(static_cast<Size>(as_dense));
  for (int round = 0; round < 20 && added.size() < wanted; ++round) {
    Offspring drawn;
    while (added.size() + drawn.size() < wanted) densifier.draw(random, drawn);
    drawn = outside_free_space(drawn);
    for (Size i = 0; i < drawn.size(); ++i) added.add(drawn.points[i], drawn.parents[i]);
  }
  return added;
}

}  // namespace mrc
