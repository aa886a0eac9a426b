#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "mrc/shapes/axis.hpp"
#include "mrc/shapes/plants/body.hpp"

namespace mrc::detail::procedural {

/// A blade laid flat. Positions are fractions of its length.
struct Outline {
  double width = 0.5;  ///< As a fraction of the length.
  double widest_at = 0.4;
  double base_width = 0.08;  ///< As a fraction of `width`.
  double shoulder = 0.7;     ///< 0.5 is a round base, 1 a wedge, and 2 runs down the stalk.
  double taper = 0.7;        ///< 0.5 is a round tip, 1 a pointed one, and more is drawn out.
  double heart = 0;          ///< How far the base's corners reach back, as a fraction of the local width.
  double notch = 0;          ///< The depth between lobes, as a fraction of the local width.
  double lobes = 3;          ///< On each side.
  double ragged = 0.05;      ///< The margin's irregularity, as a fraction of the local width.
  double end = 1;            ///< Less if the tip has broken off.

  double width_at(double along) const {
    if (along < widest_at) {
      const double rest = 1 - along / widest_at;
      return width * std::lerp(base_width, 1.0, std::pow(1 - rest * rest, shoulder));
    }
    const double past = (along - widest_at) / (1 - widest_at);
    return width * std::pow(std::max(0.0, 1 - past * past), taper);
  }
};

/// A blade's shape out of its plane. Slopes are in radians, and positive towards the upper face.
struct BladeRelief {
  double fold = 0;  ///< The slope at the midrib, which eases outwards.
  double cup = 0;   ///< The slope gained evenly towards the margins; negative for a dome.
  double curl = 0;  ///< The slope gained at the very margins.
  double wrap = 0;  ///< More `cup` at the base, where a grass leaf clasps the shoot.
  double wrap_reach = 0.2;
  double twist = 0;
  double ripple = 0;  ///< The height of the margins' waves, as a fraction of the local width.
  double waves = 3;
  double crumple = 0.3;  ///< How far the slopes wander.
  double quilt = 0;      ///< The height of the bulges between side veins, as a fraction of the local width.
  double veins = 5;
  double rib = 0;  ///< The radius of the midrib at the base, as a fraction of the length.
};

struct Blade {
  Outline outline{};
  BladeRelief relief{};
  int strips = 4;  ///< On each side of the midrib.
};

/// A point midway between a blade's faces.
struct LaminaPoint {
  Vector position, normal;
};

/// One side of a blade, with its own waves, lobes and flaws. `hand` is -1 or 1.
class HalfBlade {
 public:
  HalfBlade(Random& random, const Blade& blade, double length, int hand)
      : blade_(blade),
        length_(length),
        hand_(hand),
        wave_phase_(random.uniform()),
        lobe_phase_(random.uniform(0, 0.4)),
        margin_(random),
        waves_(random),
        slopes_(random),
        dents_(random) {}

  /// Walks from the midrib to the margin, and calls visit(strip, point) at the outer edge of each strip.
  template <class Visit>
  void trace(const Pose& midrib, double along, const Visit& visit) const {
    const BladeRelief& relief = blade_.relief;
    const double span = span_at(along), swell = swell_at(along);
    const double unwrapped = along / relief.wrap_reach;
    const double wrapped = std::exp(-unwrapped * unwrapped);
    const double fold = relief.fold * (relief.wrap > 0 ? 1 - wrapped : 1);
    const double cup = relief.cup + relief.wrap * wrapped + relief.crumple * slopes_(3 * along);
    const double curl = relief.curl * (1 - wrapped) * (1 + slopes_(10 + 4 * along));
    const double sweep = 0.8 * blade_.outline.notch * along - 2 * blade_.outline.heart * std::pow(1 - along, 4);
    Vector position = midrib.position;
    for (int strip = 1; strip <= blade_.strips; ++strip) {
      const double out = static_cast<double>(strip) / blade_.strips;
      const double middle = out - 0.5 / blade_.strips;
      const double dent = relief.crumple * dents_(2.5 * along / blade_.outline.width, 2.5 * middle);
      const double slope = fold * (1 - 0.7 * middle) + cup * middle + curl * std::pow(middle, 4) + dent;
      const double cosine = std::cos(slope), sine = std::sin(slope);
      const Vector normal = cosine * midrib.normal - hand_ * sine * midrib.side;
      position = position + span / blade_.strips * (hand_ * cosine * midrib.side + sine * midrib.normal);
      const double between_veins = std::abs(std::sin(half_turn * (relief.veins * (along - 0.25 * out) + lobe_phase_)));
      const double lift = relief.ripple * swell * (1 - wrapped) * out * out + relief.quilt * between_veins;
      visit(strip,
            LaminaPoint{position + 2 * span * lift * normal + span * sweep * out * out * midrib.forward, normal});
    }
  }

 private:
  double span_at(double along) const {
    const Outline& outline = blade_.outline;
    const double lobe = outline.lobes * along + lobe_phase_;
    const double within = lobe - std::floor(lobe);
    const double notch = outline.notch * (1 - std::sin(half_turn * within * std::sqrt(within)));
    const double flaw = outline.ragged * (margin_(4 * along) + margin_(10 + 17 * along)) / 2;
    return length_ * outline.width_at(along) / 2 * (1 - notch + flaw);
  }

  double swell_at(double along) const {
    const double phase = wave_phase_ + blade_.relief.waves * along + 0.5 * waves_(4 * along);
    return std::sin(full_turn * phase) * (0.8 + 0.7 * waves_(10 + 3 * along));
  }

  Blade blade_;
  double length_, hand_, wave_phase_, lobe_phase_;
  Noise margin_, waves_, slopes_, dents_;
};

/// A blade's faces: one sheet, or two that meet at the margins, and the keel of the midrib underneath.
inline void add_blade(Body& body, Random& random, const Pose& base, Course course, const Blade& blade) {
  const double length = course.length;
  course.length *= blade.outline.end;
  const Axis midrib(base, course);
  const HalfBlade left(random, blade, length, -1), right(random, blade, length, 1);
  const Noise swelling(random), wobble(random);
  const std::size_t columns = 2 * blade.strips + 1;
  Patch upper{{}, columns}, lower{{}, columns}, keel{{}, 3};
  std::vector<LaminaPoint> section(columns);
  for (int step = 0; step <= midrib.steps(); ++step) {
    const double along = blade.outline.end * midrib.along(step);
    const double turn = blade.relief.twist * std::sqrt(along) + blade.relief.crumple * wobble(4 * along);
    const Pose pose = midrib[step].rolled(turn * along);
    section[blade.strips] = {pose.position, pose.normal};
    left.trace(pose, along, [&](int strip, LaminaPoint point) { section[blade.strips - strip] = point; });
    right.trace(pose, along, [&](int strip, LaminaPoint point) { section[blade.strips + strip] = point; });

    const double full = body.leaf_thickness() * (1.2 - 0.6 * along);
    const double thickness = std::min(full, 0.3 * length * blade.outline.width_at(along));
    for (int column = 0; const auto& [position, normal] : section) {
      const double out = static_cast<double>(column++) / blade.strips - 1;
      const double lens = std::sqrt(1 - out * out) * (1 + 0.5 * swelling(6 * along, 1.5 * out));
      const Vector depth = thickness / 2 * lens * normal;
      upper.grid.push_back(position + depth);
      lower.grid.push_back(position - depth);
    }
    const double rib = length * blade.relief.rib * (1 - along) * (1 - along);
    const Vector under = pose.position - thickness / 2 * pose.normal;
    keel.grid.insert(keel.grid.end(),
                     {under - rib * pose.side, under - 1.5 * rib * pose.normal, under + rib * pose.side});
  }
  std::vector<Patch> faces;
  faces.push_back(std::move(upper));
  if (body.leaf_thickness() > 0) faces.push_back(std::move(lower));
  if (blade.relief.rib > 0) faces.push_back(std::move(keel));
  body.add_leaf(std::move(faces), base.position.z);
}

}  // namespace mrc::detail::procedural
