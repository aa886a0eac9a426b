#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "mrc/io/mesh/text.hpp"
#include "mrc/io/stream/scalar.hpp"
#include "mrc/io/stream/text_lines.hpp"

namespace mrc::detail {

inline constexpr Size stl_title_bytes = 80;

inline void read_binary_stl(FileReader& reader, Mesh& mesh) {
  constexpr Size triangle_bytes = 50, normal_bytes = 12;
  reader.skip(stl_title_bytes);
  const Size triangles = load_little_endian<std::uint32_t>(reader.take(4).data());
  check_claimed_rows(reader, triangles, "triangle", triangle_bytes);
  check_point_count(reader, 3 * triangles);
  mesh.vertices.points.resize(3 * triangles);
  for (Size triangle = 0; triangle < triangles; ++triangle) {
    const char* bytes = reader.take(triangle_bytes).data() + normal_bytes;
    for (Size value = 0; value < 9; ++value) {
      mesh.vertices.points[3 * triangle + value / 3][value % 3] = load_little_endian<float>(bytes + 4 * value);
    }
  }
  check_only_padding_remains(reader);
}

inline void read_text_stl(FileReader& reader, Mesh& mesh) {
  TextLines lines(reader);
  std::string keyword;
  while (auto line = lines.next()) {
    keyword = lower_case(take_word(*line));
    if (keyword == "vertex") add_text_vertex(reader, *line, mesh);
    if (keyword == "endloop" && mesh.vertices.size() % 3 != 0) reader.fail_on_line("the facet is not a triangle");
  }
  if (keyword != "endsolid" && keyword != "end") reader.fail_on_line("truncated: the file ends before endsolid");
}

/// Binary files can start with "solid" too, but they have a NUL in their count or their first triangle.
inline Mesh read_stl(const std::filesystem::path& path) {
  FileReader reader(path);
  const std::string start = lower_case(reader.peek(256));
  const bool is_text = start.find("solid") != std::string::npos && start.find('\0') == std::string::npos;
  Mesh mesh;
  (is_text ? read_text_stl : read_binary_stl)(reader, mesh);
  for (Size first = 0; first + 2 < mesh.vertices.size(); first += 3)
    mesh.triangles.push_back({first, first + 1, first + 2});
  return mesh;
}

}  // namespace mrc::detail
