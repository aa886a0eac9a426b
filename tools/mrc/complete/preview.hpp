#pragma once

// Pictures of completions, for a quick look at whether to believe them.

#include <format>
#include <numbers>

#include "mrc/geometry/strays.hpp"
#include "png.hpp"

namespace mrc::cli {

/// A completion, thinned and rounded to about 30 kB so that thousands fit in memory. Empty by default.
struct Preview {
  static constexpr int steps = 2047;
  using Cloud = std::vector<std::array<std::int16_t, 3>>;

  Cloud measured, added;  ///< With z up, and from -steps to steps along the longest side.
  double radius = 0;      ///< The length of `steps`, in the scan's units.
};

/// The box around the points that lie near the core of the cloud.
inline Box box_worth_showing(std::vector<Point<double>> cloud) {
  const Frame frame = Frame::around(core_box(cloud));
  std::erase_if(cloud, [&](const Point<double>& point) {
    return std::ranges::any_of(frame.enter(point), [](float local) { return std::abs(local) > 2; });
  });
  return bounds(cloud);
}

inline Preview::Cloud rounded_within(const Frame& frame, const std::vector<Point<double>>& cloud) {
  Preview::Cloud rounded;
  for (const Point<float>& local : frame.enter(cloud)) {
    if (!std::ranges::all_of(local, [](float value) { return std::abs(value) <= 1.0001F; })) continue;
    const auto step = [&](int axis) { return static_cast<std::int16_t>(std::lround(local[axis] * Preview::steps)); };
    rounded.push_back({step(0), step(1), step(2)});
  }
  rounded.shrink_to_fit();
  return rounded;
}

inline std::vector<Point<float>> unrounded(const Preview::Cloud& cloud) {
  constexpr float step = 1.0F / Preview::steps;
  std::vector<Point<float>> points;
  for (const auto& [x, y, z] : cloud) points.push_back({x * step, y * step, z * step});
  return points;
}

inline void draw_scale_bar(Image& image, Spot right_end, double pixels_per_unit) {
  constexpr double most_pixels = 200;
  const double length = round_step(most_pixels / pixels_per_unit), left = right_end.x - length * pixels_per_unit;
  image.rectangle({left, right_end.y - 2}, {right_end.x, right_end.y + 2}, ink);
  draw_text(image, {left - 12, right_end.y}, std::format("{:g} in the scan's units", length), Align::right);
}

/// The first `measured` points are the scan's, and the rest were added. Far stray points are left out.
inline Preview make_preview(std::span<const Point<double>> points, Size measured, Axis up) {
  // Both parts are thinned alike, so that their densities compare, but a small part is never thinned away.
  const auto thin = [&](std::span<const Point<double>> part) {
    constexpr Size in_all = 5000, fewest = 500;
    return at_most(std::max(fewest, in_all * std::ssize(part) / std::max<Size>(std::ssize(points), 1)), part);
  };
  const std::vector<Point<double>> scan = thin(points.first(measured)), added = thin(points.subspan(measured));
  std::vector<Point<double>> both = scan;
  both.append_range(added);

  Frame frame = Frame::around(box_worth_showing(std::move(both)), up);
  if (!std::isnormal(frame.radius)) frame.radius = 1;  // All the points are in one place.
  return {rounded_within(frame, scan), rounded_within(frame, added), frame.radius};
}

/// Front, side and top views, with a legend and a scale bar.
inline void write_picture(const std::filesystem::path& png, const Preview& preview) {
  constexpr int panel = 480, margin = 24, line = 40;
  constexpr double scale = panel / 2.0 - margin, quarter_turn = std::numbers::pi / 2;
  const struct {
    const char* name;
    double heading, tilt;
  } views[] = {{"front", 0, 0}, {"side", -quarter_turn, 0}, {"top", 0, quarter_turn}};

  Image image(3 * panel, panel + 2 * line);
  const std::vector<Dots> clouds = {{unrounded(preview.measured), measured_colour},
                                    {unrounded(preview.added), added_colour}};
  Spot centre{panel / 2.0, line + panel / 2.0};
  for (const auto& [name, heading, tilt] : views) {
    draw_text(image, {centre.x, margin}, name, Align::centre);
    render(image, {centre, scale, heading, tilt}, clouds);
    centre.x += panel;
  }

  const double legend = image.height() - margin;
  image.dot({margin + 6, legend}, 12, measured_colour);
  draw_text(image, {margin + 20, legend}, "measured");
  image.dot({margin + 146, legend}, 12, added_colour);
  draw_text(image, {margin + 160, legend}, "added      far points are paler");
  if (preview.radius > 0) draw_scale_bar(image, {3 * panel - margin, legend}, scale / preview.radius);
  write_png(png, image);
}

}  // namespace mrc::cli
