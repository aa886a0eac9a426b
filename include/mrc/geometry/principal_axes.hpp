#pragma once

#include <cmath>

#include "mrc/core/config.hpp"

namespace mrc::detail {

/// Unlike a Point, it can be used in a CUDA kernel.
template <class T>
struct Vector3 {
  T x = 0, y = 0, z = 0;

  MRC_HOST_DEVICE Vector3 operator+(const Vector3& b) const { return {x + b.x, y + b.y, z + b.z}; }
  MRC_HOST_DEVICE Vector3 operator*(T factor) const { return {x * factor, y * factor, z * factor}; }
  MRC_HOST_DEVICE T dot(const Vector3& b) const { return x * b.x + y * b.y + z * b.z; }
  MRC_HOST_DEVICE Vector3 cross(const Vector3& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
};

/// The directions in which points spread, as unit vectors of either sign, or zero where they do not spread. Each is
/// found by squaring a 3 x 3 matrix `Rounds` times, which leaves only its leading eigenvector.
template <class T, int Rounds>
class PrincipalAxes {
 public:
  using Vector = Vector3<T>;

  template <class U>
  MRC_HOST_DEVICE PrincipalAxes(const U* xyz, Size count) {
    const auto point = [xyz](Size i) { return Vector{xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]}; };
    Vector sum;
    for (Size i = 0; i < count; ++i) sum = sum + point(i);
    const auto size = static_cast<T>(count);
    const Vector to_centre{-sum.x / size, -sum.y / size, -sum.z / size};
    for (Size i = 0; i < count; ++i) spread_ = spread_.plus_square(point(i) + to_centre, 1);
  }

  MRC_HOST_DEVICE Vector widest() const { return leading(spread_); }

  /// The widest direction across `along`, which is `widest()`.
  MRC_HOST_DEVICE Vector widest_across(const Vector& along) const {
    const Vector stretched = spread_.times(along);
    const T most = stretched.dot(along);
    const Symmetric rest = spread_.plus_square(stretched, -1 / most);
    return rest.trace() > static_cast<T>(1e-4) * most ? leading(rest) : Vector{};
  }

  /// The adjugate has the inverse's eigenvectors.
  MRC_HOST_DEVICE Vector narrowest() const {
    return leading({spread_.y.cross(spread_.z), spread_.z.cross(spread_.x), spread_.x.cross(spread_.y)});
  }

 private:
  struct Symmetric {
    Vector x, y, z;

    MRC_HOST_DEVICE T trace() const { return x.x + y.y + z.z; }
    MRC_HOST_DEVICE Vector times(const Vector& v) const { return {x.dot(v), y.dot(v), z.dot(v)}; }
    MRC_HOST_DEVICE Symmetric plus_square(const Vector& v, T weight) const {
      return {x + v * (weight * v.x), y + v * (weight * v.y), z + v * (weight * v.z)};
    }
  };

  MRC_HOST_DEVICE static Vector leading(Symmetric power) {
    for (int round = 0; round < Rounds; ++round) {
      const T scale = 1 / power.trace();
      if (!(scale > 0 && std::isfinite(scale))) return {};
      const Symmetric unit{power.x * scale, power.y * scale, power.z * scale};
      power = {unit.times(unit.x), unit.times(unit.y), unit.times(unit.z)};
    }
    const auto longer = [](const Vector& a, const Vector& b) { return a.dot(a) >= b.dot(b) ? a : b; };
    const Vector row = longer(longer(power.x, power.y), power.z);
    return row * (1 / std::sqrt(row.dot(row)));
  }

  Symmetric spread_;
};

}  // namespace mrc::detail
