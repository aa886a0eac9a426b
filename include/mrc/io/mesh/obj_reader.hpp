#pragma once

#include "mrc/io/mesh/vertex_colours.hpp"
#include "mrc/io/stream/text_lines.hpp"
#include "mrc/io/stream/text_values.hpp"

namespace mrc::detail {

inline Cloud read_obj(FileReader& reader, const ReadSettings&) {
  TextLines lines(reader);
  Cloud cloud;
  VertexColours colours;
  while (auto line = lines.next()) {
    const std::string_view keyword = take_word(*line);
    if (keyword == "v") {
      cloud.points.push_back(take_point(reader, *line));
      colours.add(cloud.size() - 1, *line);
    }
    if (keyword != "f") continue;
    for (auto word = take_word(*line); !word.empty(); word = take_word(*line)) {
      if (word == "\\") {  // The face goes on in the next line.
        line = lines.next().value_or("");
        continue;
      }
      word = word.substr(0, word.find('/'));
      const auto number = take_value<Index>(reader, word, "corner");
      cloud.faces.corners.push_back(number < 0 ? cloud.size() + number : number - 1);
    }
    cloud.faces.close();
  }
  if (cloud.faces.size() == 0) lines.check_last_number();
  colours.move_into(cloud);
  return cloud;
}

}  // namespace mrc::detail
