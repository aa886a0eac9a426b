#pragma once

// What the library's images lack: lettering and a file format, both from stb.

#include <filesystem>
#include <string>
#include <vector>

#include "mrc/picture/render.hpp"

namespace mrc::cli {

inline constexpr Colour ink{50, 50, 50}, faint_ink{222, 222, 222};

enum class Align { left, centre, right };

/// One line of printable ASCII, 14 pixels high, whose middle is level with `at`.
void draw_text(Image& image, Spot at, std::string text, Align align = Align::left, Colour colour = ink);

/// The largest of ..., 0.5, 1, 2, 5, 10, ... that is not above `limit`, for scale bars and axes.
double round_step(double limit);

/// Clouds under a caption. The ball of radius 1 around the origin is in view.
struct Panel {
  std::string caption;
  std::vector<Dots> clouds;
};

/// Panels row by row, each `side` pixels wide and seen from the same place.
Image contact_sheet(const std::vector<Panel>& panels, int columns, int side);

void write_png(const std::filesystem::path& path, const Image& image);

}  // namespace mrc::cli
