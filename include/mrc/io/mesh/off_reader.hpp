#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "mrc/io/mesh/text.hpp"
#include "mrc/io/stream/text_lines.hpp"

namespace mrc::detail {

inline Mesh read_off(const std::filesystem::path& path) {
  FileReader reader(path);
  TextLines lines(reader);
  const auto next_line = [&] {
    const auto line = lines.next();
    if (!line) reader.fail_on_line("truncated: the file ends before its last vertex or face");
    return *line;
  };
  // The prefixes announce values after the coordinates. Many of ModelNet's files have the counts right after "OFF".
  std::string_view text = next_line();
  const std::size_t prefix = text.find_first_not_of("STCN");
  if (prefix == std::string_view::npos || text.substr(prefix, 3) != "OFF")
    reader.fail("not an OFF file: it starts with ", excerpt(text));
  text.remove_prefix(prefix + 3);
  if (text.empty()) text = next_line();
  const Size vertices = take_number<std::uint32_t>(reader, text, "the number of vertices");
  const Size faces = take_number<std::uint32_t>(reader, text, "the number of faces");

  Mesh mesh;
  for (Size vertex = 0; vertex < vertices; ++vertex) add_text_vertex(reader, next_line(), mesh);
  std::vector<Size> corners;
  for (Size face = 0; face < faces; ++face) {
    text = next_line();
    corners.clear();
    for (auto left = take_number<std::uint32_t>(reader, text, "the number of corners"); left > 0; --left) {
      corners.push_back(take_number<Size>(reader, text, "a vertex number"));
    }
    mesh.add_polygon(corners);
  }
  if (const auto line = lines.next()) reader.fail_on_line("more rows than the header counts: ", excerpt(*line));
  return mesh;
}

}  // namespace mrc::detail
