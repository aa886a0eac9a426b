#pragma once

#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

#include "mrc/core/checksum.hpp"
#include "mrc/core/random.hpp"
#include "mrc/geometry/farthest_points.hpp"
#include "mrc/models/prior.hpp"

namespace mrc {

/// Complete clouds, each brought to the generator's number of points as it is added.
class Dataset {
 public:
  explicit Dataset(Size points, Axis up = Axis::z) : points_(points), up_(up) {}

  /// A larger cloud is thinned by farthest point sampling. A smaller one repeats its points, which a maximum over
  /// points does not notice. Throws as `check_cloud` does.
  template <GeometryBackend B>
  void add(B& backend, const std::vector<Point<double>>& cloud) {
    check_cloud(cloud);
    const Size size = std::ssize(cloud);
    Shape shape{bounds(cloud), std::vector<Point<double>>(points_)};
    std::vector<Index> chosen(size);
    std::iota(chosen.begin(), chosen.end(), 0);
    if (size > points_) {
      const Buffer<Point<float>> local = to_backend(backend, Frame::around(shape.box).enter(cloud));
      chosen = farthest_points(backend, points(reinterpret_cast<const float*>(local.data()), size), points_);
    }
    for (Size i = 0; i < points_; ++i) shape.points[i] = cloud[chosen[i % chosen.size()]];
    box_.include(shape.box.min);
    box_.include(shape.box.max);
    shapes_.push_back(std::move(shape));
  }

  Size size() const { return std::ssize(shapes_); }
  Size cloud_size() const { return points_; }

  DataSummary summary(const TrainingSettings& training) const {
    detail::Checksum checksum;
    for (const Shape& shape : shapes_) {
      for (const Point<float>& point : frame(shape, training).enter(shape.points)) checksum.add(point);
    }
    return {size(), checksum.value(), Frame::around(box_)};
  }

  /// Throws mrc::Error unless `prior` was trained on exactly these clouds.
  void check_same(const Prior& prior) const {
    if (summary(prior.training).checksum == prior.data.checksum) return;
    throw Error(detail::join("the checkpoint was trained on other clouds or with another up axis (", prior.data.clouds,
                             " clouds then, ", size(), " now)"));
  }

  /// A batch of random clouds in the networks' frame, each turned as the settings say: batch x points x 3.
  template <class T>
  std::vector<T> sample(const TrainingSettings& training, Random& random) const {
    std::vector<T> xyz;
    xyz.reserve(training.batch * points_ * 3);
    for (Size i = 0; i < training.batch; ++i) {
      const Shape& shape = shapes_[random.below(size())];
      std::vector<Point<float>> cloud = frame(shape, training).enter(shape.points);
      for (const Axis axis : {Axis::x, Axis::y, Axis::z}) {
        if (training.rotation == Rotation::all || (training.rotation == Rotation::heading && axis == Axis::z)) {
          rotate(cloud, axis, random.uniform(0, 2 * std::numbers::pi));
        }
      }
      for (const Point<float>& point : cloud) xyz.insert(xyz.end(), point.begin(), point.end());
    }
    return xyz;
  }

 private:
  struct Shape {
    Box box;
    std::vector<Point<double>> points;
  };

  Frame frame(const Shape& shape, const TrainingSettings& training) const {
    return network_frame(training, Frame::around(box_), shape.box, up_);
  }

  Size points_;
  Axis up_;
  Box box_;
  std::vector<Shape> shapes_;
};

}  // namespace mrc
