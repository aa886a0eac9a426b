#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <iterator>
#include <limits>
#include <type_traits>
#include <vector>

#include "mrc/core/config.hpp"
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

/// One cloud over a contiguous container of scalars (x, y, z, x, ...), of arrays, or of structs with adjacent x, y, z.
template <class Container>
auto points(const Container& container) {
  const auto* first = std::data(container);
  const auto count = static_cast<Size>(std::size(container));
  using Element = std::remove_cvref_t<decltype(*first)>;
  if constexpr (std::floating_point<Element>) {
    detail::require(count % 3 == 0, "points: expected a multiple of 3 coordinates, got ", count);
    return points(first, count / 3);
  } else if constexpr (requires { (*first)[2]; }) {
    return points(count > 0 ? &(*first)[0] : nullptr, count, sizeof(Element) / sizeof((*first)[0]));
  } else {
    detail::require(count == 0 || (&first->y == &first->x + 1 && &first->z == &first->y + 1),
                    "points: the members x, y and z must be adjacent and in that order");
    return points(count > 0 ? &first->x : nullptr, count, sizeof(Element) / sizeof(first->x));
  }
}

/// The items at these indices.
template <class Item>
std::vector<Item> select(const std::vector<Item>& items, const std::vector<Index>& indices) {
  std::vector<Item> chosen;
  chosen.reserve(indices.size());
  for (const Index index : indices) chosen.push_back(items[index]);
  return chosen;
}

/// Appends x, y and z of exactly `count` points, going round the cloud again if it has fewer.
template <class T>
void append_coordinates(std::vector<T>& xyz, const std::vector<Point<float>>& cloud, Size count) {
  for (Size done = 0; done < count; done += std::ssize(cloud)) {
    const auto* first = reinterpret_cast<const float*>(cloud.data());
    xyz.insert(xyz.end(), first, first + 3 * std::min<Size>(std::ssize(cloud), count - done));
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
