#pragma once

// The compact model sees a scan from several headings, mirrored and sampled anew. What is really there comes back in
// the same place each time, and what is invented does not.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "mrc/core/callback.hpp"
#include "mrc/geometry/spacing.hpp"
#include "mrc/models/compact/network.hpp"

namespace mrc {

/// The first view's points, each moved to the mean of the views that agree with it, with the evidence for it.
struct Consensus {
  std::vector<Point<float>> points;
  std::vector<float> logits, log_errors;  ///< Means over the views that agree.
  std::vector<float> agreements;          ///< From 0 to 1: how well the other views agree. 0 if there are none.
  std::vector<float> reaches = {};        ///< To the sixth nearest point. Where points are scattered, they are guesses.
  float mean_log_error = 0;               ///< How hard the scan is as a whole.
  double diagonal = 0;                    ///< Of the first view's box: the unit of the errors.
  Size views = 1;
};

namespace detail {

struct View {
  bool mirrored = false;
  double heading = 0;
  Frame frame;

  /// Also sets the frame, which depends on the turned scan's box.
  std::vector<Point<float>> enter(std::vector<Point<float>> scan, const Placement& placement) {
    mirror(scan);
    rotate(scan, Axis::z, heading);
    frame = placement.frame({}, bounds(scan));
    return frame.enter(scan);
  }

  std::vector<Point<float>> leave(std::vector<Point<float>> cloud) const {
    for (Point<float>& point : cloud) {
      const auto [x, y, z] = frame.leave(point);
      point = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    }
    rotate(cloud, Axis::z, -heading);
    mirror(cloud);
    return cloud;
  }

  void mirror(std::vector<Point<float>>& cloud) const {
    for (Point<float>& point : cloud) point[1] = mirrored ? -point[1] : point[1];
  }
};

/// `decoded` holds `views` clouds in one frame.
template <class B>
Consensus agree(B& backend, const DecodedPoints& decoded, Size views) {
  const Size size = std::ssize(decoded.points) / views;
  const auto first = [size](const auto& all) { return std::vector(all.data(), all.data() + size); };
  Consensus result{first(decoded.points), first(decoded.logits), first(decoded.log_errors), std::vector<float>(size)};
  result.diagonal = bounds(result.points).diagonal();
  if (views == 1) return result;

  const ResidentCloud all(backend, decoded.points);
  Points<float> others = all.view().split(views), anchors = others;
  others.data += others.cloud_stride;
  others.clouds = anchors.clouds = views - 1;
  anchors.cloud_stride = 0;
  const Neighbours<float> nearest = knn(backend, anchors, others, 1);
  const auto reach = static_cast<float>(0.02 * result.diagonal);
  for (Size i = 0; i < size; ++i) {
    float total = 1;
    for (Size view = 1; view < views; ++view) {
      const Size match = (view - 1) * size + i, other = view * size + std::max(nearest.indices[match], 0);
      const float weight = std::exp(-nearest.squared_distances[match] / (2 * reach * reach));
      total += weight;
      const auto blend = [share = weight / total](float& mean, float value) { mean += share * (value - mean); };
      for (int axis = 0; axis < 3; ++axis) blend(result.points[i][axis], decoded.points[other][axis]);
      blend(result.logits[i], decoded.logits[other]);
      blend(result.log_errors[i], decoded.log_errors[other]);
    }
    result.agreements[i] = (total - 1) / static_cast<float>(views - 1);
  }
  return result;
}

}  // namespace detail

/// One scan as the encoder reads it in each view. The scan and all results are in the networks' frame.
template <Backend B>
class Views {
 public:
  Views(B& backend, CompactNetwork<B>& network, const CompactRecipe& recipe, std::vector<Point<float>> scan, Size count,
        Random& random)
      : backend_(&backend), network_(&network), points_(recipe.model.points()), views_(count), encoded_(count) {
    const Placement& placement = recipe.training.placement;
    const double turn = placement.rotation == Rotation::none ? 0 : 2 * std::numbers::pi, phase = random.uniform();
    noise_ = random.normals<T>(recipe.model.latent);
    for (Size first = 0; first < count; first += batch) {
      std::vector<std::vector<Point<float>>> scans(std::min(batch, count - first));
      for (Size i = first; i < first + std::ssize(scans); ++i) {
        std::swap(scan[0], scan[random.below(std::ssize(scan))]);  // Sampling starts at the first point.
        views_[i] = {i % 2 == 1, turn * (phase + static_cast<double>(i) / static_cast<double>(count)), {}};
        scans[i - first] = views_[i].enter(scan, placement);
      }
      std::ranges::move(network.encode(scans), encoded_.begin() + first);
    }
  }

  /// The encoder's, averaged over the views.
  std::vector<float> summary() const {
    std::vector<float> mean(encoded_.front().summary.size());
    for (const EncodedScan& encoded : encoded_) {
      for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += encoded.summary[i] / static_cast<float>(encoded_.size());
    }
    return mean;
  }

  /// Decodes the first `count` views, after that many inversion steps from a latent with that much noise.
  /// Nothing if the callback stops it.
  std::optional<DecodedPoints> decode(Size count, Size steps = 0, double jitter = 0,
                                      const InversionCallback& callback = {}) const {
    std::vector<T> shift = noise_;
    for (T& value : shift) value *= jitter;
    const Size total = count * points_;
    DecodedPoints all{std::vector<Point<float>>(total), std::vector<float>(total), std::vector<float>(total)};
    for (Size first = 0; first < count; first += batch) {
      const Size size = std::min(batch, count - first);
      const DecodedPoints decoded = network_->decode(std::span(encoded_).subspan(first, size), steps, shift);
      const auto place = [this](const auto& part, Size view, auto& whole) {
        std::copy_n(part.data(), part.size(), &whole[view * points_]);
      };
      const Point<float>* cloud = decoded.points.data();
      for (Size i = first; i < first + size; ++i, cloud += points_)
        place(views_[i].leave({cloud, cloud + points_}), i, all.points);
      place(decoded.logits, first, all.logits);
      place(decoded.log_errors, first, all.log_errors);
      if (callback && !callback(first + size, count)) return std::nullopt;
    }
    return all;
  }

  /// Of every `period`-th of the decoded views, from `first` on.
  Consensus consensus(const DecodedPoints& decoded, Size first = 0, Size period = 1) const {
    DecodedPoints chosen;
    Size count = 0;
    for (Size start = first * points_; start < std::ssize(decoded.points); start += period * points_, ++count) {
      chosen.points.append_range(std::span(decoded.points).subspan(start, points_));
      chosen.logits.append_range(std::span(decoded.logits).subspan(start, points_));
      chosen.log_errors.append_range(std::span(decoded.log_errors).subspan(start, points_));
    }
    Consensus result = detail::agree(*backend_, chosen, count);
    result.views = count;
    result.reaches = distances(*backend_, result.points, result.points, std::min<Size>(7, points_));
    result.mean_log_error = std::accumulate(chosen.log_errors.begin(), chosen.log_errors.end(), 0.0) /
                            static_cast<double>(chosen.log_errors.size());
    return result;
  }

 private:
  using T = B::Scalar;
  static constexpr Size batch = 4;  // Keeps the activations in cache, however many views there are.

  B* backend_;
  CompactNetwork<B>* network_;
  Size points_;
  std::vector<T> noise_;
  std::vector<detail::View> views_;
  std::vector<EncodedScan> encoded_;
};

}  // namespace mrc
