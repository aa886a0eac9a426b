#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include "mrc/geometry/knn.hpp"

namespace mrc {

/// A copy of a host cloud in a back end's memory, which the geometry functions take as points.
class ResidentCloud {
 public:
  template <class B>
  ResidentCloud(B& backend, std::span<const Point<float>> cloud) : xyz_(backend, 3 * std::ssize(cloud)) {
    backend.upload(points(cloud).data, xyz_.size(), xyz_.data());
  }

  Points<float> view() const { return points(xyz_.data(), xyz_.size() / 3); }

 private:
  Buffer<float> xyz_;
};

/// As `knn`, for two host clouds. A cloud that is searched for its own points is copied and indexed only once.
template <GeometryBackend B>
Neighbours<float> host_knn(B& backend, std::span<const Point<float>> from, std::span<const Point<float>> to, Size k) {
  const ResidentCloud references(backend, to);
  const bool same = from.data() == to.data() && from.size() == to.size();
  return mrc::knn(backend, same ? references.view() : ResidentCloud(backend, from).view(), references.view(), k);
}

/// How far each point of one host cloud is from its k-th nearest in another.
template <GeometryBackend B>
std::vector<float> distances(B& backend, std::span<const Point<float>> from, std::span<const Point<float>> to,
                             Size k = 1) {
  // In batches, to bound the memory. Each indexes `to` again, so none is smaller than that.
  const Size batch = std::max<Size>(1 << 16, std::ssize(to));
  std::vector<float> result(from.size());
  for (Size first = 0; first < std::ssize(from); first += batch) {
    const Size count = std::min(batch, std::ssize(from) - first);
    const std::vector<float> squares = host_knn(backend, from.subspan(first, count), to, k).squared_distances;
    for (Size i = 0; i < count; ++i) result[first + i] = std::sqrt(squares[(i + 1) * k - 1]);
  }
  return result;
}

/// The side of the square of surface that a typical point stands for, judged from the neighbours of up to 256 points.
template <GeometryBackend B>
double spacing(B& backend, std::span<const Point<float>> cloud) {
  detail::require(cloud.size() > 1, "spacing: expected two or more points");
  const Size stride = ceil_div(std::ssize(cloud), 256), k = std::min<Size>(9, std::ssize(cloud));
  const ResidentCloud resident(backend, cloud);
  const Points<float> some = points(resident.view().data, std::ssize(cloud) / stride, 3 * stride);
  const std::vector<float> squares = knn(backend, some, resident.view(), k).squared_distances;
  std::vector<float> reaches;
  for (Size i = 1; i <= some.size; ++i) reaches.push_back(squares[i * k - 1]);
  std::nth_element(reaches.begin(), reaches.begin() + some.size / 2, reaches.end());
  return std::sqrt(std::numbers::pi * reaches[some.size / 2] / static_cast<double>(k - 1));
}

}  // namespace mrc
