#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "mrc/cuda/for_each.cuh"
#include "mrc/cuda/search/hilbert.cuh"
#include "mrc/cuda/search/spatial_index.cuh"
#include "mrc/cuda/sort_and_scan.cuh"

namespace mrc::detail::gpu {

__device__ inline NodeBox box_around(Xyz point, Index index) {
  return point.finite() ? NodeBox{point, index, point} : NodeBox::empty();
}

__device__ inline Xyz warp_lowest(Xyz p) {
  return {from_ordered(warp_min(to_ordered(p.x))), from_ordered(warp_min(to_ordered(p.y))),
          from_ordered(warp_min(to_ordered(p.z)))};
}

__device__ inline Xyz negated(Xyz p) { return {-p.x, -p.y, -p.z}; }

__device__ inline NodeBox warp_union(const NodeBox& box) {
  return {warp_lowest(box.low), static_cast<Index>(warp_min(static_cast<unsigned>(box.lowest_index))),
          negated(warp_lowest(negated(box.high)))};
}

/// A cloud's least coordinates and least negated coordinates, as ordered bits.
struct Extent {
  unsigned low[3], negated_high[3];
};

/// A warp owns a run of one cloud's points.
struct MeasureExtent {
  static constexpr Size run = 1024;
  Points<float> points;
  Extent* extents;

  __device__ void operator()(Size item) const {
    const Size runs = ceil_div(points.size, run), cloud = item / runs, first = item % runs * run;
    const CloudView view(points, cloud);
    Xyz low = NodeBox::empty().low, negated_high = low;
    for (Size i = first + lane_in_warp(); i < first + run; i += warp_lanes) {
      const Xyz point = view[i];
      if (!point.finite()) continue;
      low = lowest(low, point);
      negated_high = lowest(negated_high, negated(point));
    }
    lower(extents[cloud].low, warp_lowest(low));
    lower(extents[cloud].negated_high, warp_lowest(negated_high));
  }

  __device__ static Xyz lowest(Xyz a, Xyz b) { return {fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z)}; }

  __device__ static void lower(unsigned* bounds, Xyz p) {
    const int axis = lane_in_warp();
    if (axis < 3) atomicMin(bounds + axis, to_ordered(axis == 0 ? p.x : axis == 1 ? p.y : p.z));
  }
};

/// A thread owns a point. From the top, its key holds the cloud, whether the point is unusable, and its position.
struct WriteCurveKey {
  Points<float> points;
  const Extent* extents;
  int axis_bits;
  KeyedIndices out;

  __device__ void operator()(Size i) const {
    const Size cloud = i / points.size;
    const Xyz point = CloudView(points, cloud)[i % points.size];
    const std::uint64_t unusable = std::uint64_t{1} << 3 * axis_bits;
    out.keys[i] = 2 * unusable * cloud + (point.finite() ? position_of(point, extents[cloud]) : unusable);
    out.indices[i] = static_cast<Index>(i % points.size);
  }

  __device__ std::uint64_t position_of(Xyz point, const Extent& extent) const {
    const float coordinates[3] = {point.x, point.y, point.z};
    const auto last_cell = static_cast<float>((1 << axis_bits) - 1);
    float side = 0;
    for (int axis = 0; axis < 3; ++axis) {
      side = fmaxf(side, -from_ordered(extent.negated_high[axis]) - from_ordered(extent.low[axis]));
    }
    unsigned cell[3];
    MRC_CUDA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      // fminf also absorbs the NaN of a cube whose side is 0 or infinite.
      const float place = (coordinates[axis] - from_ordered(extent.low[axis])) / side;
      cell[axis] = static_cast<unsigned>(fminf(place, 1) * last_cell);
    }
    return hilbert_position(cell, axis_bits);
  }
};

/// Each cloud's indices along a Hilbert curve, unusable points last, in an array from `scratch`.
inline const Index* curve_order(Machine& machine, Scratch& scratch, const Points<float>& points) {
  const Size total = points.clouds * points.size;
  auto* const extents = scratch.take_filled<Extent>(points.clouds, last_rank_byte);
  for_each_warp(machine, MeasureExtent{points, extents}, points.clouds * ceil_div(points.size, MeasureExtent::run));
  const int cloud_bits = std::bit_width(static_cast<std::uint64_t>(points.clouds - 1));
  const int axis_bits = std::min(21, (63 - cloud_bits) / 3);
  const KeyedIndices pairs = KeyedIndices::take(scratch, total);
  for_each(machine, WriteCurveKey{points, extents, axis_bits, pairs}, total);
  return sort(machine, scratch, pairs, total, cloud_bits + 1 + 3 * axis_bits).indices;
}

/// A warp owns a node of `level`, and a lane one of its children.
struct FitBox {
  Points<float> points;
  const Index* order;
  SpatialIndex index;
  int level;

  __device__ void operator()(Size item) const {
    const Size cloud = item / index.nodes(level), node = item % index.nodes(level), child = lane_child(node);
    const NodeBox box = warp_union(level == 0 ? place_point(cloud, child) : index.box(cloud, level - 1, child));
    if (lane_in_warp() == 0) index.boxes[index.first_node(cloud, level) + node] = box;
  }

  __device__ NodeBox place_point(Size cloud, Size position) const {
    IndexedPoint point{nowhere(), no_index};
    if (position < points.size) {
      point.index = order[cloud * points.size + position];
      point.at = CloudView(points, cloud)[point.index];
    }
    index.point(cloud, position) = point;
    return box_around(point.at, point.index);
  }
};

/// `points` has at least one cloud of at least one point. The index lives as long as `scratch`.
inline SpatialIndex build_index(Machine& machine, Scratch& scratch, const Points<float>& points) {
  SpatialIndex index{.size = points.size, .top = 1};
  while (index.nodes(index.top) > 1) ++index.top;
  index.nodes_per_cloud = index.first_node(0, index.top + 1);
  index.points = scratch.take<IndexedPoint>(points.clouds * index.padded_size());
  index.boxes = scratch.take<NodeBox>(points.clouds * index.nodes_per_cloud);
  Scratch sorting = machine.scratch();
  const Index* const order = curve_order(machine, sorting, points);
  for (int level = 0; level <= index.top; ++level) {
    for_each_warp(machine, FitBox{points, order, index, level}, points.clouds * index.nodes(level));
  }
  return index;
}

}  // namespace mrc::detail::gpu
