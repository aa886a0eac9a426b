#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "mrc/core/error.hpp"

namespace mrc {

/// Red, green and blue.
using Colour = std::array<std::uint8_t, 3>;

inline constexpr Colour white{255, 255, 255};

/// The colour `share` of the way from `from` to `to`.
inline Colour mix(Colour from, Colour to, double share) {
  for (int c = 0; c < 3; ++c) from[c] = static_cast<std::uint8_t>(std::lround(from[c] + share * (to[c] - from[c])));
  return from;
}

/// A position in pixels, rightwards and downwards from an image's top left corner.
struct Spot {
  double x = 0, y = 0;
};

/// A white image to draw on. Whatever falls outside it, or at a position that is not finite, is left out.
class Image {
 public:
  Image(int width, int height) : width_(width), height_(height) {
    detail::require(width > 0 && height > 0, "Image: cannot be ", width, " by ", height, " pixels");
    pixels_.assign(Size{width} * height, white);
  }

  int width() const { return width_; }
  int height() const { return height_; }
  const std::vector<Colour>& pixels() const { return pixels_; }  ///< Row by row, from the top.
  Colour operator()(int x, int y) const { return pixels_[Size{y} * width_ + x]; }

  /// Covers the pixels whose centres lie between the corners.
  void rectangle(Spot top_left, Spot bottom_right, Colour colour) {
    paint(top_left, bottom_right, colour, [](Spot) { return 1.0; });
  }

  /// A line with round ends and smooth edges.
  void line(Spot from, Spot to, double thickness, Colour colour) {
    const double reach = thickness / 2 + 0.5, dx = to.x - from.x, dy = to.y - from.y, squared = dx * dx + dy * dy;
    if (!std::isfinite(squared)) return;
    paint({std::min(from.x, to.x) - reach, std::min(from.y, to.y) - reach},
          {std::max(from.x, to.x) + reach, std::max(from.y, to.y) + reach}, colour, [&](Spot pixel) {
            const double x = pixel.x - from.x, y = pixel.y - from.y;
            const double along = squared > 0 ? std::clamp((x * dx + y * dy) / squared, 0.0, 1.0) : 0;
            return reach - std::hypot(x - along * dx, y - along * dy);
          });
  }

  void dot(Spot centre, double diameter, Colour colour) { line(centre, centre, diameter, colour); }

  /// Copies another image in, with its top left corner at a pixel.
  void paste(const Image& other, int left, int top) {
    for (int y = std::max(top, 0); y < std::min(top + other.height_, height_); ++y)
      for (int x = std::max(left, 0); x < std::min(left + other.width_, width_); ++x)
        pixels_[Size{y} * width_ + x] = other(x - left, y - top);
  }

 private:
  /// `cover` gives the share of the pixel at a spot that the colour hides.
  template <class Cover>
  void paint(Spot top_left, Spot bottom_right, Colour colour, const Cover& cover) {
    const auto edge = [](double at, int limit) {
      return at > 0 ? static_cast<int>(std::min<double>(at + 0.5, limit)) : 0;
    };
    const int left = edge(top_left.x, width_), right = edge(bottom_right.x, width_);
    for (int y = edge(top_left.y, height_); y < edge(bottom_right.y, height_); ++y) {
      for (int x = left; x < right; ++x) {
        Colour& pixel = pixels_[Size{y} * width_ + x];
        pixel = mix(pixel, colour, std::clamp(cover(Spot{x + 0.5, y + 0.5}), 0.0, 1.0));
      }
    }
  }

  int width_, height_;
  std::vector<Colour> pixels_;
};

}  // namespace mrc
