#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "mrc/core/checksum.hpp"
#include "mrc/geometry/farthest_points.hpp"
#include "mrc/geometry/spacing.hpp"
#include "mrc/geometry/thinning.hpp"
#include "mrc/prior/prior.hpp"

namespace mrc {

inline void turn(std::vector<Point<float>>& cloud, Rotation rotation, Random& random) {
  for (const Axis axis : {Axis::x, Axis::y, Axis::z}) {
    if (rotation == Rotation::all || (rotation == Rotation::heading && axis == Axis::z)) {
      rotate(cloud, axis, random.uniform(0, 2 * std::numbers::pi));
    }
  }
}

/// Complete clouds, each brought to one number of points as it is added.
class Dataset {
 public:
  /// Every sixteenth cloud is held out of the compact model's training, to calibrate it on. Of fewer than 64 it is
  /// about four, but at most every fourth; of two or three, the last. A single cloud is in every part.
  enum class Part { all, training, held_out };

  struct Placed {
    std::vector<Point<float>> points;
    double spacing = 0;
  };

  /// The sparse model needs more points than the others. With `dense_points`, up to so many of each cloud are kept too.
  explicit Dataset(Size points, Axis up = Axis::z, Size dense_points = 0)
      : points_(points), dense_points_(dense_points), up_(up) {}

  /// Clouds added from here on are another source. Sources are drawn from in proportion to the square roots of their
  /// sizes, so that thousands of generated shapes do not drown a few real ones.
  void begin_source() {
    if (source_starts_.back() < size()) source_starts_.push_back(size());
  }

  /// A larger cloud is thinned by farthest point sampling. A smaller one repeats its points, which a maximum over
  /// points does not notice. Throws as `check_cloud` does.
  template <GeometryBackend B>
  void add(B& backend, const std::vector<Point<double>>& cloud) {
    check_cloud(cloud);
    const Size count = std::ssize(cloud);
    const Box box = bounds(cloud);
    const Frame own = Frame::around(box);
    const ResidentCloud local(backend, own.enter(cloud));
    auto kept = count > points_ ? select(cloud, farthest_points(backend, local.view(), points_)) : cloud;
    const double gap = own.radius * spacing(backend, own.enter(kept));
    for (Size i = count; i < points_; ++i) kept.push_back(cloud[i % count]);
    box_.include(box.min);
    box_.include(box.max);
    Shape& shape = shapes_.emplace_back(Shape{box, std::move(kept), gap});
    if (dense_points_ == 0) return;
    shape.dense.points = own.enter(at_most<double>(dense_points_, cloud));
    shape.dense.spacing = spacing(backend, shape.dense.points);
  }

  Size size() const { return std::ssize(shapes_); }
  Size cloud_size() const { return points_; }
  bool keeps_dense_clouds() const { return dense_points_ > 0; }
  bool has_held_out() const { return size() > 1; }

  /// One cloud in the networks' frame.
  Placed placed(Size index, const Placement& placement) const {
    const Shape& shape = shapes_[index];
    const Frame frame = placement.frame(Frame::around(box_), shape.box, up_);
    return {frame.enter(shape.points), shape.spacing / frame.radius};
  }

  /// The same with as many points as were kept, and none twice.
  Placed placed_densely(Size index, const Placement& placement) const {
    const Shape& shape = shapes_[index];
    const Frame own = Frame::around(shape.box), frame = placement.frame(Frame::around(box_), shape.box, up_);
    return {frame.enter(own.leave(shape.dense.points)), shape.dense.spacing * own.radius / frame.radius};
  }

  /// The index of a random cloud.
  Size draw(Random& random, Part part = Part::all) const {
    constexpr Size wanted = 4, shortest_period = 4, longest_period = 16;
    const Size period = std::min(size(), std::clamp(size() / wanted, shortest_period, longest_period));
    while (true) {
      const auto [first, count] = draw_source(random);
      const Size index = first + random.below(count);
      const bool held_out = (index + 1) % period == 0;
      if (part == Part::all || !has_held_out() || held_out == (part == Part::held_out)) return index;
    }
  }

  DataSummary summary(const Placement& placement) const {
    detail::Checksum checksum;
    for (Size i = 0; i < size(); ++i) {
      for (const Point<float>& point : placed(i, placement).points) checksum.add(point);
    }
    return {size(), checksum.value(), Frame::around(box_)};
  }

  /// Throws mrc::Error unless `prior` was trained on exactly these clouds.
  void check_same(const Prior& prior) const {
    if (summary(prior.placement()).checksum == prior.data.checksum) return;
    throw Error(detail::join("the checkpoint was trained on other clouds or with another up axis (", prior.data.clouds,
                             " clouds then, ", size(), " now)"));
  }

  /// Random clouds in the networks' frame, each turned as `placement` says: count x points x 3.
  template <class T>
  std::vector<T> sample(Size count, const Placement& placement, Random& random) const {
    std::vector<T> xyz;
    for (Size i = 0; i < count; ++i) {
      std::vector<Point<float>> cloud = placed(draw(random), placement).points;
      turn(cloud, placement.rotation, random);
      append_coordinates(xyz, cloud, points_);
    }
    return xyz;
  }

 private:
  struct Shape {
    Box box;
    std::vector<Point<double>> points;
    double spacing = 0;
    Placed dense = {};  ///< In the frame around `box`.
  };

  /// The first cloud of a random source, and how many it has.
  std::pair<Size, Size> draw_source(Random& random) const {
    if (source_starts_.size() == 1) return {0, size()};
    std::pair<Size, Size> drawn;
    double total = 0;
    for (std::size_t i = 0; i < source_starts_.size(); ++i) {
      const Size count = (i + 1 < source_starts_.size() ? source_starts_[i + 1] : size()) - source_starts_[i];
      total += std::sqrt(count);
      if (random.uniform() * total < std::sqrt(count)) drawn = {source_starts_[i], count};
    }
    return drawn;
  }

  Size points_, dense_points_;
  Axis up_;
  Box box_;
  std::vector<Shape> shapes_;
  std::vector<Size> source_starts_{0};
};

}  // namespace mrc
