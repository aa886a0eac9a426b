#pragma once

// The functions behind the elementwise ops. They are named types because they also run on a GPU.

#include <cmath>

#include "mrc/core/product.hpp"

namespace mrc::detail {

template <class T>
struct Constant {
  T value;
  MRC_HOST_DEVICE T operator()() const { return value; }
};

template <class T>
struct Affine {
  T factor = 1, shift = 0;
  MRC_HOST_DEVICE T operator()(T x) const { return factor * x + shift; }
};

template <class T>
struct AddScaled {
  T factor;
  MRC_HOST_DEVICE T operator()(T a, T b) const { return a + factor * b; }
};

template <class T>
struct Blend {
  T first, second;
  MRC_HOST_DEVICE T operator()(T a, T b) const { return first * a + second * b; }
};

struct Multiply {
  MRC_HOST_DEVICE auto operator()(auto a, auto b) const { return a * b; }
};

struct Reciprocal {
  MRC_HOST_DEVICE auto operator()(auto x) const { return x == 0 ? 0 : 1 / x; }
};

struct Root {
  MRC_HOST_DEVICE auto operator()(auto x) const { return std::sqrt(x); }
};

struct Logarithm {
  MRC_HOST_DEVICE auto operator()(auto x) const { return std::log(x); }
};

struct Sign {
  MRC_HOST_DEVICE auto operator()(auto x) const { return x == 0 ? 0 : std::copysign(decltype(x){1}, x); }
};

struct Sigmoid {
  MRC_HOST_DEVICE auto operator()(auto x) const { return 1 / (1 + std::exp(-x)); }
};

struct Softplus {
  MRC_HOST_DEVICE auto operator()(auto x) const { return (x > 0 ? x : 0) + std::log(1 + std::exp(-std::abs(x))); }
};

template <class T>
struct Below {
  T limit;
  MRC_HOST_DEVICE T operator()(T x) const { return x < limit ? 1 : 0; }
};

template <class T>
struct Gate {
  T open = 1, shut = static_cast<T>(leaky_slope);  // As members they make a select, which vectorises, not a branch.
  MRC_HOST_DEVICE T operator()(T x, T by) const {
    const T high = open, low = shut;
    return x * (by > 0 ? high : low);
  }
};

}  // namespace mrc::detail
