#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "mrc/core/descent.hpp"
#include "mrc/core/distance.hpp"
#include "mrc/core/points.hpp"
#include "mrc/core/product.hpp"

namespace mrc::detail::gpu {

/// The memory that an operation reads, and that which it writes and may also read. Null pointers are absent arrays.
class Footprint {
 public:
  template <class T>
  Footprint& reads(const T* data, Size count) {
    return add(data, count * Size{sizeof(T)}, false);
  }
  template <class T>
  Footprint& writes(T* data, Size count) {
    return add(data, count * Size{sizeof(T)}, true);
  }

  Footprint& reads(const Points<float>& points) {
    if (points.clouds * points.size == 0) return *this;
    Size low = 0, high = 0;  // Strides may be negative.
    for (const Size reach :
         {(points.clouds - 1) * points.cloud_stride, (points.size - 1) * points.point_stride, 2 * points.axis_stride}) {
      (reach < 0 ? low : high) += reach;
    }
    return reads(points.data + low, high - low + 1).reads(points.lengths, points.clouds);
  }
  Footprint& reads(const RowChoice& choice) { return reads(choice.indices, choice.clouds * choice.count); }
  Footprint& reads(const Winners& winners) { return reads(winners.row_of, winners.clouds * winners.channels); }
  Footprint& reads(const Product<float>& p) {
    reads(p.a, ceil_div(p.groups, p.sharing) * p.rows * p.depth);
    return reads(p.b, p.groups * p.depth * p.cols).reads(p.bias, p.cols);
  }

  Footprint& writes(NeighbourArrays<float> out, Size count) {
    return writes(out.squared_distances, count).writes(out.indices, count);
  }
  Footprint& writes(const Descent<float>& descent) {
    for (float* const data : {descent.weights.data, descent.first_moment, descent.second_moment}) {
      writes(data, descent.weights.size());
    }
    return writes(descent.idle_steps, descent.weights.rows).reads(descent.clock, 1);
  }

  /// Whether the order of the two operations matters.
  bool conflicts_with(const Footprint& other) const {
    return std::ranges::find_first_of(spans_, other.spans_, [](const Span& a, const Span& b) {
             return (a.written || b.written) && a.begin < b.end && b.begin < a.end;
           }) != spans_.end();
  }

 private:
  struct Span {
    std::uintptr_t begin, end;
    bool written;
  };

  Footprint& add(const void* data, Size bytes, bool written) {
    const auto begin = reinterpret_cast<std::uintptr_t>(data);
    if (data != nullptr) spans_.push_back({begin, begin + bytes, written});
    return *this;
  }

  std::vector<Span> spans_;
};

}  // namespace mrc::detail::gpu
