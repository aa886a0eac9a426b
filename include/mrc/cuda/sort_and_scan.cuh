#pragma once

// Everything that the library takes from CUB. Each call has one signature, because each is slow to compile.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "mrc/cuda/machine.cuh"

namespace mrc::detail::gpu {

/// CUB says how much storage it needs when it is given none, and works when it is given some.
template <class Call>
void call_cub(Machine& machine, const Call& cub_call) {
  std::size_t bytes = 0;
  MRC_CUDA_CHECK(cub_call(nullptr, bytes));
  Scratch scratch = machine.scratch();
  MRC_CUDA_CHECK(cub_call(scratch.take<std::byte>(std::max<Size>(static_cast<Size>(bytes), 1)), bytes));
}

struct KeyedIndices {
  std::uint64_t* keys;
  Index* indices;

  static KeyedIndices take(Scratch& scratch, Size count) {
    return {scratch.take<std::uint64_t>(count), scratch.take<Index>(count)};
  }
};

/// A stable sort on the lowest `key_bits` bits. It overwrites `pairs`, and returns them or arrays from `scratch`.
inline KeyedIndices sort(Machine& machine, Scratch& scratch, KeyedIndices pairs, Size count, int key_bits) {
  if (count == 0) return pairs;
  const KeyedIndices spare = KeyedIndices::take(scratch, count);
  cub::DoubleBuffer<std::uint64_t> keys(pairs.keys, spare.keys);
  cub::DoubleBuffer<Index> indices(pairs.indices, spare.indices);
  call_cub(machine, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, indices, count, 0, key_bits, machine.stream().get());
  });
  return {keys.Current(), indices.Current()};
}

/// Marks on `count` items, and then each marked item's place among the marked.
class Marks {
 public:
  Marks(Scratch& scratch, Size count) : count_(count), values_(scratch.take_filled<unsigned>(count + 1, 0)) {}

  __device__ void mark(Size item) const { atomicOr(values_ + item, 1U); }

  /// Ends the marking and begins the questions below.
  void tally(Machine& machine) const {
    call_cub(machine, [&](void* storage, std::size_t& bytes) {
      return cub::DeviceScan::ExclusiveSum(storage, bytes, values_, values_, count_ + 1, machine.stream().get());
    });
  }

  /// How many of the items from `begin` up to `end` are marked.
  __device__ Index between(Size begin, Size end) const { return static_cast<Index>(values_[end] - values_[begin]); }

  Size download_total(Machine& machine) const {
    unsigned total = 0;
    machine.memory().download(values_ + count_, 1, &total);
    return total;
  }

 private:
  Size count_;
  unsigned* values_;
};

}  // namespace mrc::detail::gpu
