#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <functional>
#include <iterator>
#include <limits>
#include <numeric>
#include <type_traits>
#include <vector>

#include "mrc/core/error.hpp"

namespace mrc {

template <class T>
using Point = std::array<T, 3>;

/// A batch of 3D clouds in the caller's memory. Strides count scalars, not bytes.
template <std::floating_point T>
struct Points {
  const T* data = nullptr;
  Size size = 0;  ///< Points per cloud; with `lengths`, the most that a cloud has.
  Size point_stride = 3;
  Size axis_stride = 1;
  Size clouds = 1;
  Size cloud_stride = 0;
  const Index* lengths = nullptr;  ///< Optional: the points in use in each cloud, in the same memory space as `data`.

  MRC_HOST_DEVICE T operator()(Size cloud, Size point, int axis) const {
    return data[cloud * cloud_stride + point * point_stride + axis * axis_stride];
  }

  /// Lengths may live on a device, where they cannot be checked beforehand, so they are clamped.
  MRC_HOST_DEVICE Size length(Size cloud) const {
    if (lengths == nullptr || lengths[cloud] > size) return size;
    return lengths[cloud] < 0 ? 0 : lengths[cloud];
  }

  /// These points cut into `count` consecutive clouds of equal size.
  Points split(Size count) const {
    detail::require(clouds == 1 && lengths == nullptr && count > 0 && size % count == 0, "split: cannot cut ", size,
                    " points into ", count, " equal clouds");
    return {data, size / count, point_stride, axis_stride, count, size / count * point_stride};
  }
};

/// One cloud of `count` points whose x, y and z are adjacent, each `stride` scalars after the last.
template <std::floating_point T>
Points<T> points(const T* xyz, Size count, Size stride = 3) {
  return {xyz, count, stride};
}

/// An Eigen matrix, array, block or map, recognised without including Eigen.
template <class M>
concept EigenMatrix = requires(const M matrix) {
  M::RowsAtCompileTime;
  matrix.data();
  matrix.rowStride();
};

namespace detail {

template <class T>
Points<T> packed_points(const T* first, Size scalars, Size stride) {
  require(scalars % 3 == 0, "points: expected a multiple of 3 coordinates, got ", scalars);
  return {first, scalars / 3, 3 * stride, stride};
}

/// `addresses(element)` gives those of its x, y and z.
template <class Element, class Addresses>
auto points_in_elements(const Element* first, Size count, Addresses addresses) {
  using T = std::remove_cvref_t<decltype(*addresses(*first)[0])>;
  static_assert(sizeof(Element) % sizeof(T) == 0, "points: an element's size must be a whole number of coordinates");
  constexpr Size stride = sizeof(Element) / sizeof(T);
  if (count == 0) return points<T>(nullptr, 0, stride);
  const auto [x, y, z] = addresses(*first);
  const auto in_order = [](const void* a, const void* b) { return std::less_equal{}(a, b); };
  require(in_order(first, x) && in_order(z + 1, first + 1) && y == x + 1 && z == y + 1,
          "points: x, y and z must be adjacent, in that order, and inside each element");
  return points(x, count, stride);
}

}  // namespace detail

/// One cloud over a contiguous container of scalars (x, y, z, x, ...), of arrays, or of structs with adjacent x, y, z.
template <class Container>
auto points(const Container& container) {
  const auto* first = std::data(container);
  const auto count = static_cast<Size>(std::size(container));
  if constexpr (std::floating_point<std::remove_cvref_t<decltype(*first)>>) {
    return detail::packed_points(first, count, 1);
  } else if constexpr (requires { (*first)[2]; }) {
    return detail::points_in_elements(first, count, [](const auto& p) { return std::array{&p[0], &p[1], &p[2]}; });
  } else {
    return detail::points_in_elements(first, count, [](const auto& p) { return std::array{&p.x, &p.y, &p.z}; });
  }
}

/// One cloud over a 3 x N or N x 3 matrix in any layout, or over a vector of scalars. With three points, the side that
/// the type fixes at 3 holds the axes; throws std::invalid_argument if that does not settle it.
template <EigenMatrix M>
auto points(const M& matrix) {
  if (M::IsVectorAtCompileTime) return detail::packed_points(matrix.data(), matrix.size(), matrix.innerStride());
  const Size rows = matrix.rows(), cols = matrix.cols();
  const bool square = rows == cols;
  const bool in_rows = cols == 3 && (!square || M::ColsAtCompileTime == 3);
  const bool in_columns = rows == 3 && (!square || M::RowsAtCompileTime == 3);
  detail::require(in_rows != in_columns, "points: cannot tell which side of a ", rows, " x ", cols,
                  " matrix holds x, y and z; use a type that has exactly one side fixed at 3");
  using View = Points<std::remove_const_t<typename M::Scalar>>;
  return in_rows ? View{matrix.data(), rows, matrix.rowStride(), matrix.colStride()}
                 : View{matrix.data(), cols, matrix.colStride(), matrix.rowStride()};
}

/// The items at these indices.
template <class Item>
std::vector<Item> select(const std::vector<Item>& items, const std::vector<Index>& indices) {
  std::vector<Item> chosen;
  chosen.reserve(indices.size());
  for (const Index index : indices) chosen.push_back(items[index]);
  return chosen;
}

/// The indices of the values from the least up. Equal ones keep their order, and NaN counts as infinite.
template <class T>
std::vector<Index> ascending_order(const std::vector<T>& values) {
  std::vector<Index> order(values.size());
  std::ranges::iota(order, 0);
  const auto key = [&](Index i) { return std::isnan(values[i]) ? std::numeric_limits<T>::infinity() : values[i]; };
  std::ranges::sort(order, [&](Index a, Index b) { return key(a) != key(b) ? key(a) < key(b) : a < b; });
  return order;
}

/// Appends x, y and z of exactly `count` points, going round the cloud again if it has fewer.
template <class T>
void append_coordinates(std::vector<T>& xyz, const std::vector<Point<float>>& cloud, Size count) {
  xyz.resize(xyz.size() + 3 * count);
  for (Size left = count; left > 0; left -= std::ssize(cloud)) {
    std::copy_n(points(cloud).data, 3 * std::min(std::ssize(cloud), left), xyz.data() + xyz.size() - 3 * left);
  }
}

/// Points from packed x, y, z.
template <class T>
std::vector<Point<float>> to_points(const std::vector<T>& xyz) {
  std::vector<Point<float>> cloud(xyz.size() / 3);
  for (std::size_t i = 0; i < 3 * cloud.size(); ++i) cloud[i / 3][i % 3] = static_cast<float>(xyz[i]);
  return cloud;
}

namespace detail {

template <class T>
void check_view(const char* op, const Points<T>& view) {
  require(view.size >= 0 && view.size <= std::numeric_limits<Index>::max() && view.clouds >= 0, op, ": cannot take ",
          view.clouds, " clouds of ", view.size, " points");
  require(view.data != nullptr || view.size * view.clouds == 0, op, ": the points are a null pointer");
}

template <class T>
void check_views(const char* op, const Points<T>& a, const Points<T>& b) {
  check_view(op, a);
  check_view(op, b);
  require(a.clouds == b.clouds, op, ": expected batches of equal size, got ", a.clouds, " and ", b.clouds, " clouds");
}

}  // namespace detail
}  // namespace mrc
