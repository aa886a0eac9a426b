#pragma once

// Each cloud's points in Hilbert order, under a hierarchy of boxes with 32 children each: one for each lane of a warp.

#include "mrc/cuda/search/xyz.cuh"
#include "mrc/cuda/warp.cuh"

namespace mrc::detail::gpu {

inline constexpr int fanout_bits = 5;
inline constexpr int fanout = 1 << fanout_bits;
inline constexpr int highest_level = 6;  // 32^7 exceeds every Index.

struct alignas(16) IndexedPoint {
  Xyz at;
  Index index;  ///< Within the cloud. Points past its length are nowhere, and padding has `no_index`.
};

/// Bounds the finite points below a node; with none, `low` is above `high`.
struct alignas(16) NodeBox {
  Xyz low;
  Index lowest_index;
  Xyz high;

  __device__ static NodeBox empty() {
    return {{infinity, infinity, infinity}, no_index, {-infinity, -infinity, -infinity}};
  }

  /// Rounding is monotonic, so this never exceeds the computed distance from `p`, which is finite, to a point inside.
  __device__ float squared_distance_to(Xyz p) const {
    return squared_norm(outside(p.x, low.x, high.x), outside(p.y, low.y, high.y), outside(p.z, low.z, high.z));
  }

 private:
  __device__ static float outside(float value, float from, float to) {
    return fmaxf(fmaxf(from - value, value - to), 0);
  }
};

/// The same shape serves every cloud. Level 0 holds the leaves, of 32 points each, and level `top` the root.
struct SpatialIndex {
  IndexedPoint* points = nullptr;
  NodeBox* boxes = nullptr;
  Size size = 0;  ///< Points per cloud, at least 1.
  int top = 0;    ///< At least 1.
  Size nodes_per_cloud = 0;

  MRC_HOST_DEVICE Size nodes(int level) const { return ((size - 1) >> (fanout_bits * (level + 1))) + 1; }
  MRC_HOST_DEVICE Size padded_size() const { return nodes(0) * fanout; }

  /// Where a level's nodes begin in `boxes`, or in any other array with an entry per node.
  MRC_HOST_DEVICE Size first_node(Size cloud, int level) const {
    Size first = cloud * nodes_per_cloud;
    for (int below = 0; below < level; ++below) first += nodes(below);
    return first;
  }

  __device__ NodeBox box(Size cloud, int level, Size node) const {
    return node < nodes(level) ? boxes[first_node(cloud, level) + node] : NodeBox::empty();
  }
  __device__ IndexedPoint& point(Size cloud, Size position) const { return points[cloud * padded_size() + position]; }
};

/// The calling lane's child of `node`, on the level below.
__device__ inline Size lane_child(Size node) { return node * fanout + lane_in_warp(); }

}  // namespace mrc::detail::gpu
