#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <queue>
#include <utility>
#include <vector>

#include "mrc/geometry/local_cloud.hpp"
#include "mrc/geometry/thinning.hpp"

namespace mrc {

/// A straight line through a plant's stem.
struct StemLine {
  Point<double> point{};
  Point<double> direction{};  ///< Of any length. Zero means upright.
};

namespace detail {

/// The plant that a point belongs to, and how far it is from that plant's stem.
struct Claim {
  float cost = std::numeric_limits<float>::infinity();
  Index stem = 0;
};

/// Each point's nearest stem, measured level.
template <class B>
std::vector<Claim> nearest_stems(B& backend, const std::vector<Point<float>>& cloud, const std::vector<StemLine>& stems,
                                 const Frame& frame) {
  std::vector<Point<float>> places, leans;
  for (const StemLine& stem : stems) {
    places.push_back(frame.enter(stem.point));
    const auto [x, y, z] = Frame{{}, 1, frame.up}.enter(stem.direction);
    leans.push_back(z == 0 ? Point<float>{} : Point<float>{x / z, y / z, 1});
  }
  const auto from_above = [](std::vector<Point<float>> flat) {
    for (Point<float>& point : flat) point[2] = 0;
    return flat;
  };
  const Size k = std::min<Size>(6, std::ssize(stems));  // The nearest at the base need not be the nearest at the top.
  const std::vector<Index> candidates = host_knn(backend, from_above(cloud), from_above(places), k).indices;
  std::vector<Claim> claims(cloud.size());
  for (Size entry = 0; entry < std::ssize(candidates); ++entry) {
    const Index stem = candidates[entry];
    if (stem == no_index) continue;
    const Point<float>&point = cloud[entry / k], &place = places[stem];
    const auto off = [&](int axis) { return point[axis] - place[axis] - leans[stem][axis] * (point[2] - place[2]); };
    const float distance = std::hypot(off(0), off(1));
    if (distance < claims[entry / k].cost) claims[entry / k] = {distance, stem};
  }
  return claims;
}

/// Dijkstra's algorithm from every point at once, along the edges to each point's nearest neighbours.
template <class B>
void follow_surfaces(B& backend, const std::vector<Point<float>>& cloud, std::vector<Claim>& claims) {
  const Size k = std::min<Size>(12, std::ssize(cloud));
  const Neighbours<float> edges = host_knn(backend, cloud, cloud, k);
  std::priority_queue<std::pair<float, Index>, std::vector<std::pair<float, Index>>, std::greater<>> open;
  for (Index i = 0; i < std::ssize(cloud); ++i) open.emplace(claims[i].cost, i);
  while (!open.empty()) {
    const auto [cost, from] = open.top();
    open.pop();
    if (cost > claims[from].cost) continue;
    for (Size edge = from * k; edge < (from + 1) * k; ++edge) {
      const Index to = edges.indices[edge];
      const float further = cost + std::sqrt(edges.squared_distances[edge]);
      if (to == no_index || further >= claims[to].cost) continue;
      claims[to] = {further, claims[from].stem};
      open.emplace(further, to);
    }
  }
}

}  // namespace detail

/// For each point of a plot, the index of the stem that it is nearest to. A way along the scanned surfaces counts for
/// less than one through the air, so a leaf that reaches over a neighbour stays with its own plant.
template <GeometryBackend B>
std::vector<Index> split_by_stems(B& backend, const std::vector<Point<double>>& plot,
                                  const std::vector<StemLine>& stems, Axis up = Axis::z) {
  detail::require(!stems.empty(), "split_by_stems: expected one or more stems");
  if (plot.empty()) return {};
  constexpr float cost_of_air = 4;
  constexpr Size most_nodes = 1 << 19;
  const Frame frame{plot.front(), 1, up};
  const std::vector<Point<float>> cloud = KeptPoints{plot}.in(frame), nodes = at_most<float>(most_nodes, cloud);

  std::vector<detail::Claim> claims = detail::nearest_stems(backend, nodes, stems, frame);
  for (detail::Claim& claim : claims) claim.cost *= cost_of_air;
  detail::follow_surfaces(backend, nodes, claims);

  std::vector<Index> owners = host_knn(backend, cloud, nodes, 1).indices;
  for (Index& owner : owners) owner = owner == no_index ? 0 : claims[owner].stem;
  return owners;
}

}  // namespace mrc
