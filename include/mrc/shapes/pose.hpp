#pragma once

#include <cmath>
#include <numbers>

namespace mrc::detail::procedural {

inline constexpr double half_turn = std::numbers::pi, quarter_turn = half_turn / 2, full_turn = 2 * half_turn;

struct Vector {
  double x = 0, y = 0, z = 0;

  friend Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vector operator*(double factor, Vector a) { return {factor * a.x, factor * a.y, factor * a.z}; }
  friend Vector cross(Vector a, Vector b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend double norm(Vector a) { return std::sqrt(dot(a, a)); }
};

/// The place and orientation of a growing tip, upright by default. On a leaf, `normal` leaves the upper face.
struct Pose {
  Vector position{}, forward{0, 0, 1}, side{1, 0, 0}, normal{0, 1, 0};

  Pose advanced(double distance) const { return {position + distance * forward, forward, side, normal}; }
  /// Bends away from the upper face, so that a leaf pitched off a stem faces the stem's tip.
  Pose pitched(double angle) const { return turned(&Pose::normal, &Pose::forward, angle); }
  Pose yawed(double angle) const { return turned(&Pose::forward, &Pose::side, angle); }
  Pose rolled(double angle) const { return turned(&Pose::side, &Pose::normal, angle); }
  /// Bends towards the ground, by `amount` radians when level and less when steep.
  Pose sagged(double amount) const { return pitched(amount * normal.z).yawed(-amount * side.z); }

 private:
  Pose turned(Vector Pose::* from, Vector Pose::* towards, double angle) const {
    if (angle == 0) return *this;
    const double cosine = std::cos(angle), sine = std::sin(angle);
    Pose result = *this;
    result.*from = cosine * this->*from + sine * this->*towards;
    result.*towards = cosine * this->*towards - sine * this->*from;
    return result;
  }
};

}  // namespace mrc::detail::procedural
