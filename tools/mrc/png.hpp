#pragma once

// What the library's images lack: lettering and a file format, both from stb.

#include <filesystem>
#include <string>

#include "mrc/picture/image.hpp"

namespace mrc::cli {

inline constexpr Colour ink{50, 50, 50}, faint_ink{222, 222, 222};

enum class Align { left, centre, right };

/// One line of printable ASCII, 14 pixels high, whose middle is level with `at`.
void draw_text(Image& image, Spot at, std::string text, Align align = Align::left, Colour colour = ink);

/// The largest of ..., 0.5, 1, 2, 5, 10, ... that is not above `limit`, for scale bars and axes.
double round_step(double limit);

void write_png(const std::filesystem::path& path, const Image& image);

}  // namespace mrc::cli
