#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "mrc/io/mesh/text.hpp"
#include "mrc/io/stream/text_lines.hpp"

namespace mrc::detail {

inline Mesh read_obj(const std::filesystem::path& path) {
  FileReader reader(path);
  TextLines lines(reader);
  Mesh mesh;
  std::vector<Size> corners;
  while (auto line = lines.next()) {
    const std::string_view keyword = take_word(*line);
    if (keyword == "v") add_text_vertex(reader, *line, mesh);
    if (keyword != "f") continue;
    corners.clear();
    for (auto word = take_word(*line); !word.empty(); word = take_word(*line)) {
      if (word == "\\") {  // The face goes on in the next line.
        line = lines.next().value_or("");
        continue;
      }
      word = word.substr(0, word.find('/'));
      const auto number = take_number<Size>(reader, word, "a vertex number");
      corners.push_back(number < 0 ? mesh.vertices.size() + number : number - 1);
    }
    mesh.add_polygon(corners);
  }
  return mesh;
}

}  // namespace mrc::detail
