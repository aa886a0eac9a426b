#pragma once

// Bringing a generator's fixed number of points to the density that a scan calls for.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "mrc/core/random.hpp"
#include "mrc/geometry/spacing.hpp"
#include "mrc/models/proposal.hpp"

namespace mrc {

/// Points that come from those of another cloud.
struct AddedPoints {
  std::vector<Point<float>> points;
  std::vector<Index> parents;

  Size size() const { return std::ssize(points); }

  void add(const Point<float>& point, Index parent) {
    points.push_back(point);
    parents.push_back(parent);
  }

  void reserve(Size count) {
    points.reserve(count);
    parents.reserve(count);
  }

  /// `unwanted` has an entry for each point from `first` on.
  void erase_from(Size first, const std::vector<bool>& unwanted) {
    Size kept = first;
    for (Size i = first; i < size(); ++i) {
      if (unwanted[i - first]) continue;
      points[kept] = points[i];
      parents[kept++] = parents[i];
    }
    points.resize(kept);
    parents.resize(kept);
  }

  AddedPoints only(const std::vector<Index>& indices) const {
    return {select(points, indices), select(parents, indices)};
  }
};

/// Draws new points on the small triangles between a cloud's points and their neighbours.
class Densifier {
 public:
  /// No triangle has a side longer than `reach`, so separate leaves are not bridged.
  template <class B>
  Densifier(B& backend, const AddedPoints& cloud, const Proposal& parents, double reach)
      : points_(cloud.points), parents_(cloud.parents), near_counts_(cloud.size()), areas_(cloud.size()) {
    const ResidentCloud resident(backend, points_);
    neighbours_ = knn(backend, resident.view(), resident.view(), k);
    for (Size i = 0; i < std::ssize(points_); ++i) {
      const auto squares = neighbours_.squared_distances.begin() + i * k;
      const Size within = std::upper_bound(squares, squares + k, reach * reach) - squares;
      near_counts_[i] = within;
      const double area = within < 3 ? 0 : std::numbers::pi * squares[within - 1] / static_cast<double>(within);
      // Doubtful points are scattered, so by area alone they would be the ones that multiply most.
      const float confidence = parents.confidences[parents_[i]];
      const double solidity = std::isnan(confidence) ? 1 : std::pow(confidence, parents.doubt_power);
      areas_[i] = solidity * area + (i > 0 ? areas_[i - 1] : 0);
    }
  }

  /// Of the surface that the points stand for. Stray points stand for none.
  double area() const { return areas_.empty() ? 0 : areas_.back(); }

  /// Adds a point at random, evenly over that area, which must not be 0.
  void draw(Random& random, AddedPoints& to) const {
    const Size corner = std::ranges::upper_bound(areas_, random.uniform() * area()) - areas_.begin();
    Point<float> point = points_[corner];
    for (int side = 0; side < 2; ++side) {
      const Point<float>& other = points_[neighbours_.indices[corner * k + 1 + random.below(near_counts_[corner] - 1)]];
      const auto share = static_cast<float>(random.uniform(0, farthest_share));
      for (int axis = 0; axis < 3; ++axis) point[axis] += share * (other[axis] - points_[corner][axis]);
    }
    to.add(point, parents_[corner]);
  }

 private:
  static constexpr Size k = 7;                    // A point and a ring of six.
  static constexpr double farthest_share = 0.45;  // Of a side. Beyond half, the neighbour draws its own.

  std::vector<Point<float>> points_;
  std::vector<Index> parents_;
  Neighbours<float> neighbours_;
  std::vector<Size> near_counts_;
  std::vector<double> areas_;  ///< A running total.
};

}  // namespace mrc
