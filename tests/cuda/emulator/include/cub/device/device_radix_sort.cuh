#pragma once

#include <algorithm>
#include <cub/storage.cuh>
#include <numeric>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): the names are CUB's.
namespace cub {

template <class T>
struct DoubleBuffer {
  T* buffers[2];
  int selector = 0;

  DoubleBuffer(T* current, T* alternate) : buffers{current, alternate} {}
  T* Current() const { return buffers[selector]; }
};

struct DeviceRadixSort {
  /// As in CUB, each pass swaps the buffers, so the result may be in either, and the other is spoilt.
  template <class Key, class Value>
  static cudaError_t SortPairs(void* storage, std::size_t& bytes, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values,
                               std::int64_t count, int begin_bit, int end_bit, cudaStream_t stream) {
    constexpr int key_bits = 8 * sizeof(Key), pass_bits = 8;
    if (begin_bit < 0 || begin_bit >= end_bit || end_bit > key_bits) return cudaErrorInvalidValue;
    const Key mask = ~Key{0} >> (key_bits - end_bit + begin_bit) << begin_bit;
    const Key* const keys_in = keys.Current();
    const Value* const values_in = values.Current();
    if (storage != nullptr && (end_bit - begin_bit + pass_bits - 1) / pass_bits % 2 == 1) {
      keys.selector ^= 1;
      values.selector ^= 1;
    }
    return mrc::emulator::with_storage(storage, bytes, count, stream, [=] {
      std::vector<std::int64_t> order(count);
      std::ranges::iota(order, 0);
      std::ranges::stable_sort(order, {}, [=](auto i) { return keys_in[i] & mask; });
      permute(keys_in, order, keys);
      permute(values_in, order, values);
    });
  }

 private:
  template <class T>
  static void permute(const T* in, const std::vector<std::int64_t>& order, const DoubleBuffer<T>& out) {
    const std::vector<T> before(in, in + order.size());
    std::transform(order.begin(), order.end(), out.Current(), [&](auto i) { return before[i]; });
    mrc::emulator::poison(out.buffers[1 - out.selector], order.size() * sizeof(T));
  }
};

}  // namespace cub
// NOLINTEND(readability-identifier-naming)
