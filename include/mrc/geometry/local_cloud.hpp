#pragma once

// From a user's points, in double and anywhere on the map, to the small float clouds that the searches take.

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "mrc/geometry/frame.hpp"

namespace mrc {

/// The finite points of one cloud in host memory, in order, with `room` to append more.
template <class T>
std::vector<Point<double>> finite_points(const Points<T>& scan, Size room = 0) {
  detail::check_view("scan", scan);
  detail::require(scan.clouds == 1, "expected one scan, got ", scan.clouds);
  std::vector<Point<double>> cloud;
  cloud.reserve(scan.size + room);
  for (Size i = 0; i < scan.length(0); ++i) {
    const Point<double> point{scan(0, i, 0), scan(0, i, 1), scan(0, i, 2)};
    if (is_finite(point)) cloud.push_back(point);
  }
  return cloud;
}

/// A view of a cloud without the points at some ascending indices.
struct KeptPoints {
  std::span<const Point<double>> cloud;
  std::span<const Index> left_out = {};

  Size size() const { return std::ssize(cloud) - std::ssize(left_out); }

  template <class Visit>
  void for_each(Visit visit) const {
    auto next = left_out.begin();
    for (Size i = 0; i < std::ssize(cloud); ++i) {
      if (next != left_out.end() && *next == i) {
        ++next;
      } else {
        visit(cloud[i]);
      }
    }
  }

  Box bounds() const {
    Box box;
    for_each([&](const Point<double>& point) { box.include(point); });
    return box;
  }

  /// As `Frame::enter`, but points on a decimal grid get the same bits wherever they are on the map. Such points are
  /// often equally far apart, so the least rounding would change which of them are sampled.
  std::vector<Point<float>> in(const Frame& frame) const {
    const double step = grid_step(frame);
    const auto unrounded = [step](double length) {
      return is_on_grid(length, step) ? std::rint(length / step) * step : length;
    };
    const Frame centred{{}, unrounded(frame.radius), frame.up};
    std::vector<Point<float>> local;
    local.reserve(size());
    for_each([&](Point<double> point) {
      for (int axis = 0; axis < 3; ++axis) point[axis] = unrounded(point[axis] - frame.centre[axis]);
      local.push_back(centred.enter(point));
    });
    return local;
  }

 private:
  static bool is_on_grid(double length, double step) {
    return step > 0 && std::abs(length / step - std::rint(length / step)) < 0.1;
  }

  /// Half the step of the points' decimal grid, since a box's centre may be between two lines. 0 if there is none.
  double grid_step(const Frame& frame) const {
    for (int digits = 3; digits <= 6; ++digits) {
      const double step = std::pow(10, std::floor(std::log10(frame.radius)) - digits) / 2;
      const auto fits = [&](const Point<double>& point) {
        const auto along = [&](int axis) { return is_on_grid(point[axis] - frame.centre[axis], step); };
        return along(0) && along(1) && along(2);
      };
      // A few strays may be anywhere.
      const std::span<const Point<double>> some = cloud.first(std::min<std::size_t>(cloud.size(), 256));
      if (10 * std::ranges::count_if(some, fits) >= 9 * std::ssize(some)) return step;
    }
    return 0;
  }
};

}  // namespace mrc
