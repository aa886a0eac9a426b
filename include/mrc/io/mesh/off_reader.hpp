#pragma once

#include "mrc/io/mesh/vertex_colours.hpp"
#include "mrc/io/stream/text_lines.hpp"
#include "mrc/io/stream/text_values.hpp"

namespace mrc::detail {

inline Cloud read_off(FileReader& reader, const ReadSettings&) {
  TextLines lines(reader);
  // The prefixes announce values after the coordinates. Many of ModelNet's files have the counts right after "OFF".
  std::string_view text = lines.next().value_or("");
  const std::size_t prefix = text.find_first_not_of("STCN");
  if (prefix == std::string_view::npos || text.substr(prefix, 3) != "OFF")
    reader.fail("not an OFF file: it starts with ", excerpt(text));
  const bool has_colours = text.substr(0, prefix).contains('C'), has_normals = text.substr(0, prefix).contains('N');
  text.remove_prefix(prefix + 3);
  if (text.empty()) text = lines.next().value_or("");
  const Size vertices = take_value<std::uint32_t>(reader, text, "vertex count");
  const Size faces = take_value<std::uint32_t>(reader, text, "face count");

  Cloud cloud;
  VertexColours colours;
  while (cloud.size() < vertices) {
    text = lines.next_row(cloud.size(), vertices, "vertex");
    cloud.points.push_back(take_point(reader, text));
    if (has_colours && has_normals) take_point(reader, text);
    if (has_colours) colours.add(cloud.size() - 1, text);
  }
  while (cloud.faces.size() < faces) {
    text = lines.next_row(cloud.faces.size(), faces, "face");
    for (auto left = take_value<std::uint32_t>(reader, text, "corner count"); left > 0; --left)
      cloud.faces.corners.push_back(take_value<Index>(reader, text, "corner"));
    cloud.faces.close();
  }
  lines.check_end();
  if (faces == 0) lines.check_last_number();
  colours.move_into(cloud);
  return cloud;
}

}  // namespace mrc::detail
