#pragma once

#include "mrc/cloud/cloud.hpp"
#include "mrc/io/stream/text_lines.hpp"
#include "mrc/io/stream/text_values.hpp"

namespace mrc::detail {

inline void read_binary_stl(FileReader& reader, Cloud& cloud) {
  constexpr Size title_bytes = 80, triangle_bytes = 50, normal_bytes = 12;
  reader.skip(title_bytes);
  const Size triangles = reader.take<std::uint32_t>();
  check_claimed_rows(reader, triangles, "triangle", triangle_bytes);
  check_point_count(reader, 3 * triangles);
  cloud.points.resize(3 * triangles);
  for (Size triangle = 0; triangle < triangles; ++triangle) {
    const char* bytes = reader.take_bytes(triangle_bytes) + normal_bytes;
    for (Size value = 0; value < 9; ++value) {
      cloud.points[3 * triangle + value / 3][value % 3] = load_little_endian<float>(bytes + 4 * value);
    }
  }
  check_only_padding_remains(reader);
}

inline void read_text_stl(FileReader& reader, Cloud& cloud) {
  TextLines lines(reader);
  std::string keyword;
  while (auto line = lines.next()) {
    keyword = lower_case(take_word(*line));
    if (keyword == "vertex") cloud.points.push_back(take_point(reader, *line));
    if (keyword == "endloop" && cloud.size() % 3 != 0) reader.fail_on_line("the facet is not a triangle");
  }
  if (keyword != "endsolid" && keyword != "end") reader.fail_on_line("truncated: the file ends before endsolid");
}

/// Binary files can start with "solid" too, but they have a NUL in their count or their first triangle.
inline Cloud read_stl(FileReader& reader, const ReadSettings&) {
  const std::string start = lower_case(reader.peek(256));
  const bool is_text = start.contains("solid") && !start.contains('\0');
  Cloud cloud;
  (is_text ? read_text_stl : read_binary_stl)(reader, cloud);
  cloud.faces.corners.resize(cloud.size());
  std::ranges::iota(cloud.faces.corners, 0);
  for (Size end = 3; end <= cloud.size(); end += 3) cloud.faces.ends.push_back(end);
  return cloud;
}

}  // namespace mrc::detail
