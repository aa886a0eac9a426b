#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "mrc/cpu/isa.hpp"

namespace mrc::detail {

/// No instruction set has more lanes, and each one's count divides this.
inline constexpr Size widest_pack = 16;

/// Functions with and without AVX disagree on how to return a wide vector, but not on an object that has a copy
/// constructor of its own. So this base keeps a kernel right even if g++ leaves some part of it out of line.
template <int Bytes>
struct PassedAlike {
  PassedAlike() = default;
  MRC_INLINE PassedAlike(const PassedAlike&) {}  // NOLINT(modernize-use-equals-default)
  PassedAlike& operator=(const PassedAlike&) = default;
};
template <>
struct PassedAlike<16> {};

/// One SIMD register of instruction set S.
template <class S>
struct Pack : PassedAlike<sizeof(typename S::Vector)> {
  using T = S::Scalar;
  static constexpr Size lanes = S::lanes;

  /// A truth value for each lane.
  struct Mask : PassedAlike<sizeof(typename S::Vector)> {
    S::Mask lanes;

    MRC_INLINE unsigned bits() const { return S::bits(lanes); }
  };

  S::Vector v;

  Pack() = default;
  MRC_INLINE explicit Pack(T value) { S::broadcast(v, value); }

  MRC_INLINE static Pack load(const T* from) {
    Pack pack;
    std::memcpy(&pack.v, from, sizeof v);
    return pack;
  }
  MRC_INLINE void store(T* to) const { std::memcpy(to, &v, sizeof v); }

  /// Touch only the first `count` lanes' memory; the others load as zero.
  MRC_INLINE static Pack load(const T* from, Size count) {
    if (count >= lanes) return load(from);
    Pack pack;
    S::load_first(pack.v, from, static_cast<int>(count));
    return pack;
  }
  MRC_INLINE void store(T* to, Size count) const {
    if (count >= lanes) return store(to);
    S::store_first(v, to, static_cast<int>(count));
  }

  MRC_INLINE friend Pack operator+(const Pack& a, const Pack& b) { return of(a.v + b.v); }
  MRC_INLINE friend Pack operator-(const Pack& a, const Pack& b) { return of(a.v - b.v); }
  MRC_INLINE friend Pack operator*(const Pack& a, const Pack& b) { return of(a.v * b.v); }
  MRC_INLINE friend Pack operator/(const Pack& a, const Pack& b) { return of(a.v / b.v); }

  MRC_INLINE friend Pack sqrt(const Pack& a) {
    Pack result = a;
    S::root(result.v);
    return result;
  }
  /// Rounded once on every machine, even where that is slow.
  MRC_INLINE friend Pack fma(const Pack& a, const Pack& b, const Pack& c) {
    Pack result = c;
    S::fused_multiply_add(result.v, a.v, b.v);
    return result;
  }
  /// Bit i is set where a[i] < b[i].
  MRC_INLINE friend unsigned less_bits(const Pack& a, const Pack& b) { return S::less_bits(a.v, b.v); }
  MRC_INLINE friend Mask equal(const Pack& a, const Pack& b) {
    Mask mask;
    S::equal(mask.lanes, a.v, b.v);
    return mask;
  }
  /// Where a < b, or they are equal and a_tie < b_tie.
  MRC_INLINE friend Mask precedes(const Pack& a, const Pack& a_tie, const Pack& b, const Pack& b_tie) {
    Mask mask;
    S::precedes(mask.lanes, a.v, a_tie.v, b.v, b_tie.v);
    return mask;
  }

  MRC_INLINE void replace(const Mask& where, const Pack& with) { S::replace(v, where.lanes, with.v); }
  /// Moves the lanes whose bits are set in `chosen` in front of the others.
  MRC_INLINE void partition(unsigned chosen) { S::partition(v, chosen); }
  MRC_INLINE void add_product(const Pack& a, const Pack& b) { S::multiply_add(v, a.v, b.v); }
  MRC_INLINE void replace_if_less(const Pack& a, const Pack& b, const Pack& with) {
    S::replace_if_less(v, a.v, b.v, with.v);
  }
  /// A lane stays as it is if either side is NaN.
  MRC_INLINE void raise(const Pack& to) { S::raise(v, to.v); }
  MRC_INLINE void lower(const Pack& to) { S::lower(v, to.v); }
  MRC_INLINE T total() const { return S::total(v); }
  /// No lane may be NaN.
  MRC_INLINE T least() const { return extreme<false>(); }
  MRC_INLINE T greatest() const { return extreme<true>(); }

 private:
  template <bool Greatest, int Step = lanes / 2>
  MRC_INLINE T extreme() const {
    Pack folded = exchanged<Step>();
    if constexpr (Greatest) folded.raise(*this);
    if constexpr (!Greatest) folded.lower(*this);
    if constexpr (Step > 1) return folded.template extreme<Greatest, Step / 2>();
    return folded.v[0];
  }

  /// Lane i goes to lane i ^ s. nvcc cannot expand a pack here, so the lanes are spelled out.
  template <int s>
  MRC_INLINE Pack exchanged() const {
    if constexpr (lanes == 2) {
      return of(__builtin_shufflevector(v, v, s, 1 ^ s));
    } else if constexpr (lanes == 4) {
      return of(__builtin_shufflevector(v, v, s, 1 ^ s, 2 ^ s, 3 ^ s));
    } else if constexpr (lanes == 8) {
      return of(__builtin_shufflevector(v, v, s, 1 ^ s, 2 ^ s, 3 ^ s, 4 ^ s, 5 ^ s, 6 ^ s, 7 ^ s));
    } else {
      return of(__builtin_shufflevector(v, v, s, 1 ^ s, 2 ^ s, 3 ^ s, 4 ^ s, 5 ^ s, 6 ^ s, 7 ^ s, 8 ^ s, 9 ^ s, 10 ^ s,
                                        11 ^ s, 12 ^ s, 13 ^ s, 14 ^ s, 15 ^ s));
    }
  }

  MRC_INLINE static Pack of(const S::Vector& vector) {
    Pack pack;
    pack.v = vector;
    return pack;
  }
};

// An index rides in a lane, so that it is selected along with its distance. Its bits are shifted past the subnormal
// numbers, so that indices from `no_index` to `most_lane_index` compare as ordinary numbers do.
template <class T>
using LaneBits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;

template <class T>
inline constexpr LaneBits<T> lane_of_zero = std::bit_cast<LaneBits<T>>(std::numeric_limits<T>::min()) + 1;
inline constexpr Size most_lane_index = std::bit_cast<Index>(std::numeric_limits<float>::max()) - lane_of_zero<float>;

template <class T>
MRC_INLINE T index_to_lane(Size index) {
  return std::bit_cast<T>(static_cast<LaneBits<T>>(index + lane_of_zero<T>));
}

template <class T>
MRC_INLINE Index lane_to_index(T lane) {
  return static_cast<Index>(std::bit_cast<LaneBits<T>>(lane) - lane_of_zero<T>);
}

/// sum[0, count) += factor * row[0, count)
template <class P, class T>
MRC_INLINE void add_scaled_row(T* sum, T factor, const T* row, Size count) {
  for (Size j = 0; j < count; j += P::lanes) {
    P value = P::load(sum + j, count - j);
    value.add_product(P(factor), P::load(row + j, count - j));
    value.store(sum + j, count - j);
  }
}

template <class P, class T>
MRC_INLINE T dot(const T* a, const T* b, Size count) {
  P even(0), odd(0);
  Size j = 0;
  for (; j + 2 * P::lanes <= count; j += 2 * P::lanes) {
    even.add_product(P::load(a + j), P::load(b + j));
    odd.add_product(P::load(a + j + P::lanes), P::load(b + j + P::lanes));
  }
  for (; j < count; j += P::lanes) even.add_product(P::load(a + j, count - j), P::load(b + j, count - j));
  return (even + odd).total();
}

}  // namespace mrc::detail
