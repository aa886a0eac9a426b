#pragma once

// The chamfer loss and its gradients. Any number of points may pull on one, so the pulls are added in fixed point:
// integer sums, unlike float sums, do not depend on the order in which threads arrive.

#include "mrc/cuda/search/chamfer_match.cuh"

namespace mrc::detail::gpu {

using FixedPoint = unsigned long long;  // Two's complement; atomicAdd has no signed form.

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

/// A block owns a cloud. It also picks the finest fixed point in which the cloud's pulls cannot overflow.
template <int threads>
__global__ void __launch_bounds__(threads)
    chamfer_loss_kernel(ChamferSide a, ChamferSide b, ChamferKind kind, float* losses, double* scales) {
  constexpr int warps = threads / warp_lanes;
  auto& shares = shared_memory<LossShare[warps]>();
  const Size cloud = block_in_grid();
  const LossShare forward = share_of_loss(a, cloud, kind), backward = share_of_loss(b, cloud, kind);
  const LossShare own = warp_combine({forward.loss + backward.loss, fmaxf(forward.longest, backward.longest)});
  if (lane_in_warp() == 0) shares[warp_in_block()] = own;
  __syncthreads();  // Every warp's share is in place.
  if (warp_in_block() != 0) return;
  const LossShare all = warp_combine(lane_in_warp() < warps ? shares[lane_in_warp()] : LossShare{0, 0});
  if (lane_in_warp() != 0) return;
  losses[cloud] = static_cast<float>(all.loss);
  const double strongest_pull = chamfer_pull(kind, all.longest) * sqrtf(all.longest);
  scales[cloud] = 0x1p61 / (strongest_pull * static_cast<double>(a.points.size + b.points.size));
}

/// The gradient of point i's own term, before the division by its cloud's length.
__device__ inline float pull_of_match(const ChamferSide& from, const ChamferSide& to, Size i, int axis,
                                      ChamferKind kind) {
  const Size cloud = i / from.points.size;
  const float offset = from.points(cloud, i % from.points.size, axis) - to.points(cloud, from.matches.indices[i], axis);
  return chamfer_pull(kind, from.matches.squared_distances[i]) * offset;
}

struct PullOnMatch {
  ChamferKind kind;
  const double* scales;
  FixedPoint* pulls;

  __device__ void operator()(const ChamferSide& from, const ChamferSide& to, Size i) const {
    const Index match = from.matches.indices[i];
    if (to.gradient == nullptr || match == no_index) return;
    const Size cloud = i / from.points.size;
    for (int axis = 0; axis < 3; ++axis) {
      const long long pull = __double2ll_rn(pull_of_match(from, to, i, axis, kind) * scales[cloud]);
      atomicAdd(pulls + (to.first + cloud * to.points.size + match) * 3 + axis, static_cast<FixedPoint>(pull));
    }
  }
};

struct WriteChamferGradient {
  ChamferKind kind;
  const double* scales;
  const FixedPoint* pulls;

  __device__ void operator()(const ChamferSide& side, const ChamferSide& other, Size i) const {
    if (side.gradient == nullptr) return;
    const Size cloud = i / side.points.size;
    const auto length = static_cast<float>(side.points.length(cloud));
    const double unit = 1 / (scales[cloud] * static_cast<double>(other.points.length(cloud)));
    for (int axis = 0; axis < 3; ++axis) {
      float gradient = 0;
      if (side.matches.indices[i] != no_index) {  // A point that has no match is nobody's match either.
        const auto others = static_cast<double>(static_cast<long long>(pulls[(side.first + i) * 3 + axis]));
        gradient = pull_of_match(side, other, i, axis, kind) / length - static_cast<float>(others * unit);
      }
      side.gradient[i * 3 + axis] = gradient;
    }
  }
};

inline void chamfer(Machine& machine, const Points<float>& a_points, const Points<float>& b_points, ChamferKind kind,
                    const ChamferArrays<float>& out) {
  const Size clouds = a_points.clouds;
  if (clouds == 0) return;
  const ChamferSide a{a_points, out.a_to_b, out.a_gradient, 0}, b{b_points, out.b_to_a, out.b_gradient, a.total()};
  match_sides(machine, a, b);

  constexpr int threads = 512;
  Scratch scratch = machine.scratch();
  auto* const scales = scratch.take<double>(clouds);
  machine.launch(chamfer_loss_kernel<threads>, {clouds, threads, sizeof(LossShare[threads / warp_lanes])}, a, b, kind,
                 out.losses, scales);
  if (a.gradient == nullptr && b.gradient == nullptr) return;
  auto* const pulls = scratch.take_filled<FixedPoint>(3 * (a.total() + b.total()), 0);
  for_both_sides(machine, a, b, PullOnMatch{kind, scales, pulls});
  for_both_sides(machine, a, b, WriteChamferGradient{kind, scales, pulls});
}

}  // namespace mrc::detail::gpu
