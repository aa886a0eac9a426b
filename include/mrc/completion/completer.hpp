#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "mrc/geometry/metrics.hpp"
#include "mrc/inversion/inverter.hpp"

namespace mrc {

struct CompletionSettings {
  InversionSettings inversion = {};
  Axis up = Axis::z;
};

/// Everything is in the scan's own coordinates and units.
struct Completion {
  std::vector<Point<double>> points;     ///< The scan's finite points, unchanged and in order, then the added ones.
  Size measured = 0;                     ///< How many of those are the scan's.
  std::vector<Point<double>> generated;  ///< The generator's whole cloud, which is the paper's output.
  Coverage fit;                          ///< How well that cloud explains the scan.
  bool cancelled = false;                ///< If so, the rest is what inversion had reached.
};

/// Completes scans with one prior. Use one completer, with its own back end, for each thread.
template <Backend B>
class Completer {
 public:
  Completer(B& backend, Prior prior, const CompletionSettings& settings = {})
      : backend_(&backend), up_(settings.up), inverter_(backend, std::move(prior), settings.inversion) {}

  /// `scan` is one cloud in host memory; non-finite points are left out. Throws mrc::Error if the scan has too few
  /// points, or is outside the frame of a prior that expects one.
  template <class T>
  Completion operator()(const Points<T>& scan, const InversionCallback& callback = {}) {
    Completion result;
    result.points = finite_points(scan);
    result.measured = std::ssize(result.points);
    check_cloud(result.points);
    const Frame frame = frame_for(bounds(result.points));
    const std::vector<Point<float>> local = frame.enter(result.points);

    const Inversion inversion = inverter_(local, [&](Size done, Size total) {
      result.cancelled = callback && !callback(done, total);
      return !result.cancelled;
    });
    if (!std::isfinite(inversion.loss)) throw Error("the inversion diverged");

    const auto scan_buffer = to_backend(*backend_, local), cloud_buffer = to_backend(*backend_, inversion.cloud);
    const Points<float> measured = view(scan_buffer), generated = view(cloud_buffer);
    const std::vector<float> gaps = knn(*backend_, generated, measured, 1).squared_distances;
    const float near = squared_spacing(generated);
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      result.generated.push_back(frame.leave(inversion.cloud[i]));
      if (gaps[i] > near) result.points.push_back(result.generated.back());
    }
    const Coverage fit = coverage(*backend_, measured, generated).front();
    result.fit = {fit.ucd * frame.radius * frame.radius, fit.uhd * frame.radius};
    return result;
  }

 private:
  template <class T>
  static std::vector<Point<double>> finite_points(const Points<T>& scan) {
    detail::check_view("Completer", scan);
    detail::require(scan.clouds == 1, "Completer: expected one cloud, got ", scan.clouds);
    std::vector<Point<double>> cloud;
    cloud.reserve(scan.size);
    for (Size i = 0; i < scan.length(0); ++i) {
      const Point<double> point{scan(0, i, 0), scan(0, i, 1), scan(0, i, 2)};
      if (is_finite(point)) cloud.push_back(point);
    }
    return cloud;
  }

  Frame frame_for(const Box& box) const {
    const Prior& prior = inverter_.prior();
    const Frame frame = network_frame(prior.training, prior.data.frame, box, up_);
    constexpr double farthest = 2, smallest = 0.02;  // The training clouds span (-1, 1).
    Box local;
    for (const Point<float>& corner : frame.enter(std::vector{box.min, box.max}))
      local.include({corner[0], corner[1], corner[2]});
    const bool inside = std::ranges::min(local.min) > -farthest && std::ranges::max(local.max) < farthest;
    if (!inside || local.longest_side() < smallest) {
      const auto [x, y, z] = prior.data.frame.centre;
      throw Error(detail::join("it does not fit the frame that this prior was trained in: shapes up to ",
                               2 * prior.data.frame.radius, " long, around (", x, ", ", y, ", ", z, ")"));
    }
    return frame;
  }

  static Points<float> view(const Buffer<Point<float>>& buffer) {
    return points(reinterpret_cast<const float*>(buffer.data()), buffer.size());
  }

  /// The median squared distance to a point's third neighbour. Nearer than that to the scan, a point adds only fuzz.
  float squared_spacing(const Points<float>& cloud) {
    constexpr Size rank = 3;
    const std::vector<float> squares = knn(*backend_, cloud, cloud, rank + 1).squared_distances;
    std::vector<float> thirds;
    for (Size i = 0; i < cloud.size; ++i) thirds.push_back(squares[i * (rank + 1) + rank]);
    std::nth_element(thirds.begin(), thirds.begin() + cloud.size / 2, thirds.end());
    return thirds[cloud.size / 2];
  }

  B* backend_;
  Axis up_;
  Inverter<B> inverter_;
};

}  // namespace mrc
