#pragma once

// The chamfer loss and its gradients. Any number of points may pull on one, so the pulls are added in fixed point:
// integer sums, unlike float sums, do not depend on the order in which threads arrive.

#include "mrc/cuda/search/chamfer_match.cuh"

namespace mrc::detail::gpu {

struct LossShare {
  double loss;
  float longest;  ///< The largest finite squared distance.
};

/// The calling thread's share of one direction.
__device__ inline LossShare share_of_loss(const ChamferSide& side, Size cloud, ChamferKind kind) {
  constexpr float shortest = 1e-37F;  // A distance that underflows to 0 still pulls.
  const Size length = side.points.length(cloud);
  LossShare share{0, shortest};
  MRC_CUDA_UNROLL_BY_8
  for (Size i = threadIdx.x; i < length; i += blockDim.x) {
    const float distance = side.matches.squared_distances[cloud * side.points.size + i];
    share.loss += chamfer_term(kind, distance);
    if (distance < infinity) share.longest = fmaxf(share.longest, distance);
  }
  return {share.loss / static_cast<double>(length), share.longest};
}

__device__ inline LossShare warp_combine(LossShare share) {
  return {warp_sum(share.loss), from_ordered(~warp_min(~to_ordered(share.longest)))};
}

/// The gradient of a point's own term, before the division by its cloud's length.
__device__ inline float pull_of_match(const ChamferSide& from, const ChamferSide& to, Size cloud, Size point, int axis,
                                      ChamferKind kind) {
  const Size i = cloud * from.points.size + point;
  const float offset = from.points(cloud, point, axis) - to.points(cloud, from.matches.indices[i], axis);
  return chamfer_pull(kind, from.matches.squared_distances[i]) * offset;
}

/// One cloud's pulls, in units of 1 / `scale`.
struct Pulls {
  ChamferKind kind;
  Size cloud;
  double scale;

  __device__ void add(const ChamferSide& from, const ChamferSide& to, Size point) const {
    const Index match = from.matches.indices[cloud * from.points.size + point];
    if (to.gradient == nullptr || match == no_index) return;
    for (int axis = 0; axis < 3; ++axis) {
      const long long pull = __double2ll_rn(pull_of_match(from, to, cloud, point, axis, kind) * scale);
      atomicAdd(to.pulls + (cloud * to.points.size + match) * 3 + axis, static_cast<FixedPoint>(pull));
    }
  }

  __device__ void write_gradient(const ChamferSide& side, const ChamferSide& other, Size point) const {
    if (side.gradient == nullptr) return;
    const Size i = cloud * side.points.size + point;
    const auto length = static_cast<float>(side.points.length(cloud));
    const double unit = 1 / (scale * static_cast<double>(other.points.length(cloud)));
    float gradient[3] = {};
    if (side.matches.indices[i] != no_index) {  // A point that has no match is nobody's match either.
      MRC_CUDA_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const auto others = static_cast<double>(static_cast<long long>(side.pulls[i * 3 + axis]));
        gradient[axis] =
            pull_of_match(side, other, cloud, point, axis, kind) / length - static_cast<float>(others * unit);
      }
    }
    MRC_CUDA_UNROLL
    for (int axis = 0; axis < 3; ++axis) side.gradient[i * 3 + axis] = gradient[axis];
  }
};

/// `parts` blocks own a cloud. Each works out the loss, and with it the finest fixed point in which the pulls cannot
/// overflow, which costs less than another launch. Then each adds its part of the pulls.
template <int threads>
__global__ void __launch_bounds__(threads)
    chamfer_loss_kernel(ChamferSide a, ChamferSide b, ChamferKind kind, unsigned parts, float* losses, double* scales) {
  constexpr int warps = threads / warp_lanes;
  auto& shares = shared_memory<LossShare[warps]>();
  const Size cloud = blockIdx.x / parts, first = Size{blockIdx.x % parts} * threads + thread_in_block();
  const LossShare forward = share_of_loss(a, cloud, kind), backward = share_of_loss(b, cloud, kind);
  const LossShare own = warp_combine({forward.loss + backward.loss, fmaxf(forward.longest, backward.longest)});
  if (lane_in_warp() == 0) shares[warp_in_block()] = own;
  __syncthreads();  // Every warp's share is in place.
  const LossShare all = warp_combine(lane_in_warp() < warps ? shares[lane_in_warp()] : LossShare{0, 0});
  const Size points = a.points.size + b.points.size;
  const double strongest_pull = chamfer_pull(kind, all.longest) * sqrtf(all.longest);
  const Pulls pulls{kind, cloud, 0x1p61 / (strongest_pull * static_cast<double>(points))};
  if (first == 0) {
    losses[cloud] = static_cast<float>(all.loss);
    scales[cloud] = pulls.scale;
  }
  if (a.gradient == nullptr && b.gradient == nullptr) return;
  for (Size i = first; i < points; i += Size{parts} * threads) {
    i < a.points.size ? pulls.add(a, b, i) : pulls.add(b, a, i - a.points.size);
  }
}

/// A thread owns a point of either side.
struct WriteChamferGradient {
  ChamferSide a, b;
  ChamferKind kind;
  const double* scales;

  __device__ void operator()(Size item) const {
    const Size points = a.points.size + b.points.size, cloud = item / points, i = item % points;
    const Pulls pulls{kind, cloud, scales[cloud]};
    i < a.points.size ? pulls.write_gradient(a, b, i) : pulls.write_gradient(b, a, i - a.points.size);
  }
};

inline void chamfer(Machine& machine, const Points<float>& a_points, const Points<float>& b_points, ChamferKind kind,
                    const ChamferArrays<float>& out) {
  const Size clouds = a_points.clouds, points = a_points.size + b_points.size;
  if (clouds == 0) return;
  Scratch scratch = machine.scratch();
  const auto side = [&](const Points<float>& own, NeighbourArrays<float> matches, float* gradient) {
    FixedPoint* const pulls = gradient != nullptr ? scratch.take<FixedPoint>(clouds * own.size * 3) : nullptr;
    return ChamferSide{own, matches, gradient, pulls};
  };
  const ChamferSide a = side(a_points, out.a_to_b, out.a_gradient), b = side(b_points, out.b_to_a, out.b_gradient);
  match_sides(machine, a, b);

  constexpr int threads = 512;
  constexpr Size most_blocks = 128;
  const bool with_gradient = a.gradient != nullptr || b.gradient != nullptr;
  const Size parts = with_gradient ? std::clamp<Size>(ceil_div(points, threads), 1, ceil_div(most_blocks, clouds)) : 1;
  auto* const scales = scratch.take<double>(clouds);
  machine.launch(chamfer_loss_kernel<threads>, {clouds * parts, threads, sizeof(LossShare[threads / warp_lanes])}, a, b,
                 kind, static_cast<unsigned>(parts), out.losses, scales);
  if (with_gradient) for_each(machine, WriteChamferGradient{a, b, kind, scales}, clouds * points);
}

}  // namespace mrc::detail::gpu
