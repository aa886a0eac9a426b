#pragma once

#include <string_view>

#include "mrc/io/mesh/mesh.hpp"
#include "mrc/io/stream/input_checks.hpp"
#include "mrc/io/stream/text.hpp"

// What the text formats of meshes share.
namespace mrc::detail {

template <class T>
T take_number(const FileReader& reader, std::string_view& text, std::string_view meaning) {
  const std::string_view word = take_word(text);
  const auto number = parse_number<T>(word);
  if (!number) reader.fail_on_line("expected ", meaning, ", found ", excerpt(word));
  return *number;
}

/// Whatever follows the three coordinates is ignored.
inline void add_text_vertex(const FileReader& reader, std::string_view text, Mesh& mesh) {
  check_point_count(reader, mesh.vertices.size() + 1);
  for (double& coordinate : mesh.vertices.points.emplace_back())
    coordinate = take_number<double>(reader, text, "a coordinate");
}

}  // namespace mrc::detail
