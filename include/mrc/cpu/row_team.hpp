#pragma once

#include <cmath>
#include <numbers>

#include "mrc/cpu/machine.hpp"

namespace mrc::detail {

/// The lanes of one register, working along a row together. See `for_each_row` in core/backend.hpp.
template <class S>
struct RowTeam {
  using T = S::Scalar;
  using Value = Pack<S>;
  static constexpr Size width = S::lanes;

  MRC_INLINE static Size first() { return 0; }

  MRC_INLINE static Value load(const T* from, Size left, T padding = 0) {
    if (left >= width || padding == 0) return Value::load(from, left);
    T lanes[width];
    for (Size i = 0; i < width; ++i) lanes[i] = i < left ? from[i] : padding;
    return Value::load(lanes);
  }
  MRC_INLINE static void store(const Value& value, T* to, Size left) { value.store(to, left); }

  MRC_INLINE static Value if_less(const Value& a, const Value& b, const Value& then, const Value& otherwise) {
    Value result = otherwise;
    result.replace_if_less(a, b, then);
    return result;
  }

  MRC_INLINE static T total(const Value& value) { return value.total(); }
  MRC_INLINE static T largest(const Value& value) { return value.greatest(); }

  /// For x <= 0. In float: a power of two, made in the exponent's bits, times a short series for the remainder.
  MRC_INLINE static Value exp(const Value& x) {
    Value result = x;
    if constexpr (sizeof(T) == sizeof(float)) {
      using Bits [[gnu::vector_size(sizeof x.v)]] = std::uint32_t;
      result.lower(Value(0));
      result.raise(Value(-60));                // Keeps later products clear of denormal numbers, which are slow.
      const Value rounder(12582912.0F + 127);  // Adding it leaves the biased exponent in the lowest bits.
      Value power = result * Value(std::numbers::log2e_v<float>) + rounder;
      const Value rest = result - (power - rounder) * Value(std::numbers::ln2_v<float>);
      power.v = __builtin_bit_cast(typename S::Vector, __builtin_bit_cast(Bits, power.v) << 23);
      result = Value(1.0F / 720);
      MRC_UNROLL
      for (const float factor : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F})
        result = result * rest + Value(factor);
      return result * power;
    } else {
      for (Size i = 0; i < width; ++i) result.v[i] = std::exp(x.v[i]);
      return result;
    }
  }
};

template <class T, class Function>
void for_each_row(Machine& machine, Function function, Size rows, Size row_size) {
  machine.for_shares<T>(rows, row_size / 2 + 10, 0, [=]<class S>(S, Range range, T*) MRC_INLINE_LAMBDA {
    for (Size row = range.begin; row < range.end; ++row) function(RowTeam<S>{}, row);
  });
}

}  // namespace mrc::detail
