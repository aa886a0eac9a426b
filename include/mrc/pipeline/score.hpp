#pragma once

// Scores of a cloud against the truth, as `mrc eval` prints them; docs/command.md defines each.

#include <ranges>
#include <set>
#include <string_view>
#include <vector>

#include "mrc/geometry/metrics.hpp"
#include "mrc/geometry/traits.hpp"

namespace mrc {

/// A mean that more clouds can join.
struct Score {
  std::string_view name;
  double total = 0, weight = 1;

  double value() const { return weight > 0 ? total / weight : 0; }
};

using Scores = std::vector<Score>;

/// Adds a cloud's scores to those of others. One whose name starts with "worst" is the largest, not the mean.
inline void pool(Scores& all, const Scores& more) {
  for (auto [sum, one] : std::views::zip(all, more)) {
    sum.total = sum.name.starts_with("worst") ? std::max(sum.total, one.total) : sum.total + one.total;
    if (!sum.name.starts_with("worst")) sum.weight += one.weight;
  }
  if (all.empty()) all = more;
}

namespace detail {

inline Frame truth_frame(const std::vector<Point<double>>& truth, Axis up = Axis::z) {
  const Box box = bounds(truth);
  if (box.diagonal() == 0) throw Error("all its points are in one place, so it gives no scale");
  return {box.centre(), box.diagonal(), up};
}

/// Scores outputs for one scan and its truth. All are in diagonals of the truth's box.
template <GeometryBackend B>
struct QualityJudge {
  using Local = std::vector<Point<float>>;

  B* backend;
  Local truth, scan;

  Scores coarse(Local output) const {
    constexpr Size scored_points = 2048;
    constexpr double limit = 0.03, fine = 0.01;
    if (std::ssize(output) > scored_points)
      output = select(output, farthest_points(*backend, points(output), scored_points));
    const Accuracy loose = accuracy(*backend, points(output), points(truth), limit).front();
    const auto [height, footprint, volume] = trait_errors(output);
    const Score right = reached("right", output, truth, limit, 1);
    return {{"cd", 1e4 * loose.cd_t},
            {"f1", 100 * loose.f1},
            {"fine", 100 * accuracy(*backend, points(output), points(truth), fine).front().f1},
            {"height", height},
            {"footprint", footprint},
            {"volume", volume},
            reached("filled", truth, output, limit, 1),
            {"invented", 100 * right.weight - right.total, right.weight}};
  }

  Scores dense(const Local& output) const {
    constexpr double limit = 0.005;
    const Local wanted = one_per_cell(truth, limit / 2), given = one_per_cell(output, limit / 2);
    const auto count_near = [&](const Local& from, const Local& to) {
      return static_cast<double>(
          std::ranges::count_if(distances(*backend, from, to), [](float d) { return d < limit; }));
    };
    const auto surface = static_cast<double>(wanted.size()), drawn = static_cast<double>(given.size());
    const double on_plant = count_near(given, truth), precision = on_plant / drawn;
    const double recall = count_near(wanted, output) / surface;
    const auto [height, footprint, volume] = trait_errors(output);
    return {{"f", on_plant > 0 ? 200 * precision * recall / (precision + recall) : 0},
            {"false", 100 * (drawn - on_plant) / surface},
            {"height", height},
            {"volume", volume},
            reached("filled", wanted, output, limit, 1 / surface),
            reached("right", given, truth, limit, 1 / surface),
            {"worst_height", height}};
  }

  /// Of the points of `from` that are not near the scan, the % that are near `to`. Each has that weight.
  Score reached(std::string_view name, const Local& from, const Local& to, double limit, double weight) const {
    Score score{name, 0, 0};
    for (const auto [to_scan, gap] : std::views::zip(distances(*backend, from, scan), distances(*backend, from, to))) {
      if (to_scan < limit) continue;
      score.weight += weight;
      if (gap < limit) score.total += 100 * weight;
    }
    return score;
  }

  /// In %: of the height, the hull's area from above, and its volume.
  std::array<double, 3> trait_errors(const Local& output) const {
    const auto error = [&](const auto& trait) { return 100 * std::abs(trait(output) / trait(truth) - 1); };
    return {error([](const Local& cloud) { return bounds(cloud).max[2] - bounds(cloud).min[2]; }),
            error([](const Local& cloud) { return convex_hull(cloud, 2).content; }),
            error([](const Local& cloud) { return convex_hull(cloud, 3).content; })};
  }

  /// Each cell's first point, so that density does not count.
  static Local one_per_cell(const Local& cloud, double side) {
    std::set<Point<double>> taken;
    Local kept;
    for (const auto& [x, y, z] : cloud) {
      if (taken.insert({std::floor(x / side), std::floor(y / side), std::floor(z / side)}).second)
        kept.push_back({x, y, z});
    }
    return kept;
  }
};

}  // namespace detail

/// On every point, with a back end that takes host memory. Distances are in diagonals of the truth's box, or with
/// `raw_units` in the clouds' own. Throws mrc::Error if the truth gives no scale.
template <GeometryBackend B>
Scores score(B& backend, const std::vector<Point<double>>& output, const std::vector<Point<double>>& truth,
             double threshold = 0.03, bool raw_units = false) {
  const Frame frame = raw_units ? Frame{bounds(truth).centre()} : detail::truth_frame(truth);
  const auto local_output = frame.enter(output), local_truth = frame.enter(truth);
  const Accuracy a = accuracy(backend, points(local_output), points(local_truth), threshold).front();
  return {{"cd", 1e4 * a.cd_t},         {"cd_p", 1e2 * a.cd_p},
          {"f1", 100 * a.f1},           {"precision", 100 * a.precision},
          {"recall", 100 * a.recall},   {"ucd", 1e4 * a.of_truth.ucd},
          {"uhd", 1e2 * a.of_truth.uhd}};
}

/// The columns of the quality tables, before and after completion.
struct Quality {
  Scores scan, output;
};

/// Of whole shapes at 2048 points, or if `dense` at the scale of a leaf. Otherwise as `score`.
template <GeometryBackend B>
Quality score_quality(B& backend, const std::vector<Point<double>>& output, const std::vector<Point<double>>& truth,
                      const std::vector<Point<double>>& scan, bool dense = false, Axis up = Axis::z) {
  const Frame frame = detail::truth_frame(truth, up);
  const detail::QualityJudge<B> judge{&backend, frame.enter(truth), frame.enter(scan)};
  const auto scores = [&](const auto& cloud) { return dense ? judge.dense(cloud) : judge.coarse(cloud); };
  Quality quality{scores(judge.scan), scores(frame.enter(output))};
  constexpr double tolerated_fall_of_f = 1, tolerated_ratio_of_cd = 1.1;
  const double before = quality.scan.front().total, after = quality.output.front().total;
  const bool is_worse = dense ? after < before - tolerated_fall_of_f : after > before * tolerated_ratio_of_cd;
  quality.output.push_back({"worse", is_worse ? 100.0 : 0.0});
  return quality;
}

}  // namespace mrc
