#pragma once

#include "mrc/cuda/for_each.cuh"
#include "mrc/cuda/sort_and_scan.cuh"

namespace mrc::detail::gpu {

struct MarkKept {
  Marks marks;
  const Index* flags;

  __device__ void operator()(Size i) const {
    if (flags[i] != 0) marks.mark(i);
  }
};

struct NumberKept {
  Marks marks;
  Index* flags;

  __device__ void operator()(Size i) const { flags[i] = flags[i] != 0 ? marks.between(0, i) : no_index; }
};

inline Size number_kept(Machine& machine, Index* flags, Size count) {
  Scratch scratch = machine.scratch();
  const Marks marks(scratch, count);
  for_each(machine, MarkKept{marks, flags}, count);
  marks.tally(machine);
  for_each(machine, NumberKept{marks, flags}, count);
  return marks.download_total(machine);
}

}  // namespace mrc::detail::gpu
