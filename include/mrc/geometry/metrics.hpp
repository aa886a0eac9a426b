#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "mrc/geometry/chamfer.hpp"

namespace mrc {

/// How an output covers a scan. Both are 0 for an output that contains the scan, so pass generated points alone.
struct Coverage {
  double ucd = 0;  ///< The mean squared distance from a scan point to the output.
  double uhd = 0;  ///< The largest distance from a scan point to the output.
};

/// How an output matches the truth, in the clouds' own units.
struct Accuracy {
  double cd_t = 0;       ///< The sum of both directions' mean squared distance.
  double cd_p = 0;       ///< The mean of both directions' mean distance.
  double precision = 0;  ///< The share of output points nearer to the truth than the threshold.
  double recall = 0;     ///< The share of true points nearer to the output than the threshold.
  double f1 = 0;
  Coverage of_truth;
};

namespace detail {

class DistanceSummary {
 public:
  explicit DistanceSummary(double threshold = 0) : threshold_(threshold) {}

  void add(double distance) {
    ++count_;
    squares_ += distance * distance;
    sum_ += distance;
    largest_ = std::max(largest_, distance);
    near_count_ += distance < threshold_ ? 1 : 0;
  }

  double mean_squared() const { return squares_ / count_; }
  double mean() const { return sum_ / count_; }
  double share_near() const { return near_count_ / count_; }
  Coverage coverage() const { return {mean_squared(), largest_}; }

 private:
  double threshold_, count_ = 0, squares_ = 0, sum_ = 0, largest_ = 0, near_count_ = 0;
};

template <class T, class B>
std::vector<DistanceSummary> summarise_distances(const char* op, B& backend, const Points<T>& from, const Points<T>& to,
                                                 double threshold) {
  check_views(op, from, to);
  require(from.size > 0 && to.size > 0, op, ": expected points in both clouds, got ", from.size, " and ", to.size);
  const std::vector<T> squares = knn(backend, from, to, 1).squared_distances;
  const std::vector<Index> lengths = to_host(backend, from.lengths, from.lengths != nullptr ? from.clouds : 0);
  std::vector<DistanceSummary> summaries;
  for (Size cloud = 0; cloud < from.clouds; ++cloud) {
    const Size length = lengths.empty() ? from.size : std::min<Size>(lengths[cloud], from.size);
    DistanceSummary& summary = summaries.emplace_back(threshold);
    for (Size i = 0; i < length; ++i) summary.add(std::sqrt(double{squares[cloud * from.size + i]}));
  }
  return summaries;
}

}  // namespace detail

/// One result per cloud. `threshold` is a plain distance.
template <class T, GeometryBackend<T> B>
std::vector<Accuracy> accuracy(B& backend, const Points<T>& output, const Points<T>& truth, double threshold) {
  detail::require(threshold > 0, "accuracy: expected a positive threshold, got ", threshold);
  const auto to_truth = detail::summarise_distances("accuracy", backend, output, truth, threshold);
  const auto to_output = detail::summarise_distances("accuracy", backend, truth, output, threshold);
  std::vector<Accuracy> results;
  for (Size cloud = 0; cloud < output.clouds; ++cloud) {
    const detail::DistanceSummary &there = to_truth[cloud], &back = to_output[cloud];
    const double precision = there.share_near(), recall = back.share_near(), both = precision + recall;
    results.push_back({there.mean_squared() + back.mean_squared(), (there.mean() + back.mean()) / 2, precision, recall,
                       both > 0 ? 2 * precision * recall / both : 0, back.coverage()});
  }
  return results;
}

/// One result per cloud.
template <class T, GeometryBackend<T> B>
std::vector<Coverage> coverage(B& backend, const Points<T>& scan, const Points<T>& output) {
  std::vector<Coverage> results;
  for (const auto& summary : detail::summarise_distances("coverage", backend, scan, output, 0)) {
    results.push_back(summary.coverage());
  }
  return results;
}

}  // namespace mrc
