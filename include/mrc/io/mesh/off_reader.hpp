#pragma once

#include "mrc/cloud/cloud.hpp"
#include "mrc/io/stream/text_lines.hpp"
#include "mrc/io/stream/text_values.hpp"

namespace mrc::detail {

inline Cloud read_off(FileReader& reader, const ReadSettings&) {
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
  const Size vertices = take_value<std::uint32_t>(reader, text, "vertex count");
  const Size faces = take_value<std::uint32_t>(reader, text, "face count");

  Cloud cloud;
  while (cloud.size() < vertices) {
    text = next_line();
    cloud.points.push_back(take_point(reader, text));
  }
  while (cloud.faces.size() < faces) {
    text = next_line();
    for (auto left = take_value<std::uint32_t>(reader, text, "corner count"); left > 0; --left)
      cloud.faces.corners.push_back(take_value<Index>(reader, text, "corner"));
    cloud.faces.close();
  }
  if (const auto line = lines.next()) reader.fail_on_line("more rows than the header counts: ", excerpt(*line));
  return cloud;
}

}  // namespace mrc::detail
