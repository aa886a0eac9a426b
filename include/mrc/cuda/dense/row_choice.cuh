#pragma once

// Gathering rows, and its adjoint, the scatter. A scatter uses no atomics: each output row finds the entries that
// chose it, and adds them in ascending order.

#include <bit>
#include <cstdint>

#include "mrc/cuda/for_each.cuh"
#include "mrc/cuda/sort_and_scan.cuh"

namespace mrc::detail::gpu {

/// A thread owns an output.
struct GatherValue {
  RowChoice choice;
  const float* in;
  float* out;

  __device__ void operator()(Size i) const {
    const Size entry = i / choice.cols, row = choice.indices[entry];
    out[i] = row == no_index ? 0 : in[(entry / choice.count * choice.size + row) * choice.cols + i % choice.cols];
  }
};

inline void gather(Machine& machine, const RowChoice& choice, const float* in, float* out) {
  for_each(machine, GatherValue{choice, in, out}, choice.clouds * choice.count * choice.cols);
}

/// A warp owns 32 columns of an output row, and looks through all of its cloud's entries, 128 at a time.
template <class Source>
struct ScatterByScanning {
  RowChoice choice;
  Source source;
  float* out;

  __device__ void operator()(Size item) const {
    constexpr Size batch = 4;
    const Size strips = ceil_div(choice.cols, warp_lanes), row = item / strips;
    const Size col = item % strips * warp_lanes + lane_in_warp(), wanted = row % choice.size;
    const Size begin = row / choice.size * choice.count, end = begin + choice.count;
    float sum = 0;
    for (Size first = begin; first < end; first += batch * warp_lanes) {
      unsigned chose = 0;
      MRC_CUDA_UNROLL
      for (Size i = 0; i < batch; ++i) {
        const Size entry = first + lane_in_warp() * batch + i;
        if (entry < end && choice.indices[entry] == wanted) chose |= 1U << i;
      }
      for (unsigned lanes = __ballot_sync(all_lanes, chose != 0); lanes != 0; lanes &= lanes - 1) {
        const int lane = __ffs(static_cast<int>(lanes)) - 1;
        const unsigned theirs = __shfl_sync(all_lanes, chose, lane);
        for (Size i = 0; i < batch; ++i) {
          if ((theirs >> i & 1) != 0 && col < choice.cols) sum += source(first + lane * batch + i, col);
        }
      }
    }
    if (col < choice.cols) out[row * choice.cols + col] = sum;
  }
};

/// A thread owns an entry. Its key is its row in the whole batch, or one past the last.
struct WriteRowKey {
  RowChoice choice;
  KeyedIndices out;

  __device__ void operator()(Size entry) const {
    const Index row = choice.indices[entry];
    out.keys[entry] = row == no_index ? choice.clouds * choice.size : entry / choice.count * choice.size + row;
    out.indices[entry] = static_cast<Index>(entry % choice.count);
  }
};

/// A thread owns an output, and bisects for its row's entries.
template <class Source>
struct ScatterSorted {
  RowChoice choice;
  KeyedIndices sorted;
  Source source;
  float* out;

  __device__ void operator()(Size i) const {
    const Size row = i / choice.cols, entries = choice.clouds * choice.count, first = row / choice.size * choice.count;
    const auto key = static_cast<std::uint64_t>(row);
    Size low = 0;
    for (Size high = entries; low < high;) {
      const Size middle = (low + high) / 2;
      if (sorted.keys[middle] < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    float sum = 0;
    for (; low < entries && sorted.keys[low] == key; ++low) sum += source(first + sorted.indices[low], i % choice.cols);
    out[i] = sum;
  }
};

/// Scatters the rows source(entry, column), which need not be in memory.
template <class Source>
void scatter_from(Machine& machine, const RowChoice& choice, const Source& source, float* out) {
  const Size rows = choice.clouds * choice.size, entries = choice.clouds * choice.count;
  if (rows * choice.cols == 0) return;
  if (choice.count < machine.switchovers().sorted_scatter) {
    return for_each_warp(machine, ScatterByScanning<Source>{choice, source, out},
                         rows * ceil_div(choice.cols, warp_lanes));
  }
  Scratch scratch = machine.scratch();
  const KeyedIndices pairs = KeyedIndices::take(scratch, entries);
  for_each(machine, WriteRowKey{choice, pairs}, entries);
  const int key_bits = std::bit_width(static_cast<std::uint64_t>(rows));
  const KeyedIndices sorted = sort(machine, scratch, pairs, entries, key_bits);
  for_each(machine, ScatterSorted<Source>{choice, sorted, source, out}, rows * choice.cols);
}

struct StoredRows {
  const float* data;
  Size cols;

  __device__ float operator()(Size row, Size col) const { return data[row * cols + col]; }
};

inline void scatter(Machine& machine, const RowChoice& choice, const float* in, float* out) {
  scatter_from(machine, choice, StoredRows{in, choice.cols}, out);
}

}  // namespace mrc::detail::gpu
