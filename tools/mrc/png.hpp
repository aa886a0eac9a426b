#pragma once

// What the library's images lack: lettering and a file format, both from stb.

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_easy_font.h>
#include <stb_image_write.h>

#include <fstream>

#include "mrc/io/stream/file.hpp"
#include "mrc/picture/render.hpp"

namespace mrc::cli {

inline constexpr Colour ink{50, 50, 50}, faint_ink{222, 222, 222};

enum class Align { left, centre, right };

/// One line of printable ASCII, 14 pixels high, whose middle is level with `at`.
inline void draw_text(Image& image, Spot at, std::string text, Align align = Align::left, Colour colour = ink) {
  constexpr double zoom = 2, capital_height = 7;
  constexpr Size most_strokes_per_letter = 16;
  struct Corner {
    float x, y, unused[2];
  };
  std::vector<std::array<Corner, 4>> strokes(most_strokes_per_letter * text.size());
  strokes.resize(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(), strokes.size() * sizeof(strokes[0])));

  const double left = at.x - zoom * stb_easy_font_width(text.data()) * static_cast<int>(align) / 2;
  const auto place = [&](Corner corner) {
    return Spot{left + zoom * corner.x, at.y + zoom * (corner.y - capital_height / 2)};
  };
  for (const auto& stroke : strokes) image.rectangle(place(stroke[0]), place(stroke[2]), colour);
}

/// The largest of ..., 0.5, 1, 2, 5, 10, ... that is not above `limit`, for scale bars and axes.
inline double round_step(double limit) {
  const double power = std::pow(10, std::floor(std::log10(limit)));
  return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

/// Clouds under a caption. The ball of radius 1 around the origin is in view.
struct Panel {
  std::string caption;
  std::vector<Dots> clouds;
};

/// Panels row by row, each `side` pixels wide and seen from the same place.
inline Image contact_sheet(const std::vector<Panel>& panels, int columns, int side) {
  constexpr int caption = 28;
  constexpr double heading = 0.6, tilt = 0.3;
  Image sheet(columns * side, ceil_div(std::ssize(panels), columns) * (caption + side));
  for (int i = 0; i < std::ssize(panels); ++i) {
    Image panel(side, caption + side);
    render(panel, {{side / 2.0, caption + side / 2.0}, side / 2.0, heading, tilt}, panels[i].clouds);
    draw_text(panel, {side / 2.0, caption / 2.0}, panels[i].caption, Align::centre);
    sheet.paste(panel, i % columns * panel.width(), i / columns * panel.height());
  }
  return sheet;
}

/// A text chunk with its length and CRC, straight after the header, where no editor that saves the picture leaves it.
inline constexpr std::string_view png_mark{"\0\0\0\x0ctEXtSoftware\0mrc\x9c\x21\x46\xa2", 24};
inline constexpr std::size_t png_header_size = 33;

inline bool is_own_png(const std::filesystem::path& path) {
  std::string start(png_header_size + png_mark.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.ends_with(png_mark);
}

inline void write_png(const std::filesystem::path& path, const Image& image) {
  write_atomically(path, [&](std::ostream& file) {
    const auto append = [](void* stream, void* bytes, int count) {
      const std::string_view png(static_cast<const char*>(bytes), count);  // stb hands it over whole.
      *static_cast<std::ostream*>(stream) << png.substr(0, png_header_size) << png_mark << png.substr(png_header_size);
    };
    if (stbi_write_png_to_func(append, &file, image.width(), image.height(), 3, image.pixels().data(), 0) == 0)
      throw FileError(path, "there is not enough memory to encode the picture");
  });
}

}  // namespace mrc::cli
