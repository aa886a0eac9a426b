#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "mrc/core/points.hpp"
#include "mrc/picture/image.hpp"

namespace mrc {

// Blue and orange stay apart under the common kinds of colour blindness.
inline constexpr Colour measured_colour{31, 104, 190}, added_colour{245, 130, 20}, truth_colour{130, 130, 130};

/// A parallel view of clouds with z up. With both angles at 0, x points right and y away.
struct Camera {
  Spot origin;         ///< Where the point (0, 0, 0) appears.
  double scale = 1;    ///< Pixels to a unit of length.
  double heading = 0;  ///< Radians by which the clouds turn anticlockwise about z.
  double tilt = 0;     ///< Radians by which the camera looks down.

  struct Seen {
    Spot spot;
    double depth;
  };

  Seen operator()(const Point<float>& point) const {
    const double right = std::cos(heading) * point[0] - std::sin(heading) * point[1];
    const double away = std::sin(heading) * point[0] + std::cos(heading) * point[1];
    const double up = std::cos(tilt) * point[2] + std::sin(tilt) * away;
    return {{origin.x + scale * right, origin.y - scale * up}, std::cos(tilt) * away - std::sin(tilt) * point[2]};
  }
};

/// A cloud, and how its points look.
struct Dots {
  std::vector<Point<float>> cloud;
  Colour colour = truth_colour;
  double diameter = 3;  ///< In pixels.
};

/// Draws the clouds' finite points. Near ones hide far ones, and far ones are smaller and paler.
inline void render(Image& image, const Camera& camera, const std::vector<Dots>& clouds) {
  struct Dot : Camera::Seen {
    const Dots* style;
  };
  std::vector<Dot> dots;
  for (const Dots& style : clouds)
    for (const Point<float>& point : style.cloud)
      if (const Camera::Seen seen = camera(point); std::isfinite(seen.depth)) dots.push_back({seen, &style});
  std::ranges::stable_sort(dots, std::greater{}, &Dot::depth);

  for (const Dot& dot : dots) {
    // The floor keeps rounding from shading a flat shape that faces the camera.
    const double range = std::max(dots.front().depth - dots.back().depth, 1 / camera.scale);
    const double farness = (dot.depth - dots.back().depth) / range;
    image.dot(dot.spot, dot.style->diameter * (1 - 0.25 * farness), mix(dot.style->colour, white, 0.6 * farness));
  }
}

}  // namespace mrc
