#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mrc/io/stream/mark.hpp"
#include "mrc/io/stream/text_lines.hpp"

namespace mrc::detail {

/// The 64-bit integers are not part of PLY, but some programs write them.
inline constexpr ScalarNames ply_types{"char", "uchar", "short", "ushort", "int",   "uint",
                                       "long", "ulong", "",      "float",  "double"};
inline constexpr ScalarNames ply_type_aliases{"int8",  "uint8",  "int16", "uint16",  "int32",  "uint32",
                                              "int64", "uint64", "",      "float32", "float64"};

/// Of the files that are written here. The mark follows.
inline constexpr std::string_view ply_start = "ply\nformat binary_little_endian 1.0\ncomment ";

struct PlyProperty {
  std::string name;
  ScalarType type;
  std::optional<ScalarType> length_type;  ///< Only a list has one.
  bool holds_corners = false;
};

struct PlyElement {
  std::string name;
  Size count = 0;
  std::vector<PlyProperty> properties;

  bool has_lists() const {
    return std::ranges::any_of(properties, [](const auto& p) { return p.length_type.has_value(); });
  }
};

struct PlyHeader {
  bool is_ascii = false;
  std::endian order = std::endian::little;
  std::vector<PlyElement> elements;
  std::vector<std::string> comments;
};

inline ScalarType parse_ply_type(const FileReader& reader, std::string_view word) {
  if (lower_case(word) == "bool") return std::uint8_t{};
  for (const ScalarNames& names : {ply_types, ply_type_aliases}) {
    if (const auto type = find_scalar_type(names, lower_case(word))) return *type;
  }
  reader.fail_on_line("unknown property type ", excerpt(word));
}

inline PlyProperty parse_ply_property(const FileReader& reader, std::string_view text, const PlyElement& element) {
  PlyProperty property;
  std::string_view type = take_word(text);
  if (lower_case(type) == "list") {
    property.length_type = parse_ply_type(reader, take_word(text));
    type = take_word(text);
  }
  property.type = parse_ply_type(reader, type);
  property.name = take_word(text);
  if (property.name.empty()) reader.fail_on_line("the property has no name");
  for (auto word = take_word(text); !word.empty(); word = take_word(text)) property.name.append("_").append(word);
  property.holds_corners = element.name == "face" && property.name.starts_with("vertex_ind");
  return property;
}

inline void parse_ply_format(const FileReader& reader, std::string_view text, PlyHeader& header) {
  const std::string format = lower_case(take_word(text));
  header.is_ascii = format == "ascii";
  header.order = format == "binary_big_endian" ? std::endian::big : std::endian::little;
  if (!header.is_ascii && format != "binary_big_endian" && format != "binary_little_endian") {
    reader.fail_on_line("unknown format ", excerpt(format));
  }
}

/// Leaves `reader` at the first byte of the data.
inline PlyHeader read_ply_header(const FileReader& reader, TextLines& lines) {
  const std::string_view start = lines.next().value_or("");
  if (std::string_view rest = start; lower_case(take_word(rest)) != "ply")
    reader.fail("not a PLY file: it starts with ", excerpt(start), ", not 'ply'");
  PlyHeader header;
  bool has_format = false;
  while (const auto line = lines.next_whole()) {
    check_header_size(reader);
    std::string_view text = *line;
    const std::string keyword = lower_case(take_word(text));
    if (keyword == "end_header") {
      if (!has_format) reader.fail_on_line("the header has no format line");
      return header;
    }
    if (keyword == "format") {
      parse_ply_format(reader, text, header);
      has_format = true;
    } else if (keyword == "element") {
      header.elements.push_back({lower_case(take_word(text)), parse_count(reader, take_word(text)), {}});
    } else if (keyword == "property") {
      if (header.elements.empty()) reader.fail_on_line("a property comes before any element");
      header.elements.back().properties.push_back(parse_ply_property(reader, text, header.elements.back()));
    } else if (keyword == "comment") {
      header.comments.emplace_back(trim_blanks(text));
    } else if (keyword.starts_with("comment") || keyword == "obj_info" || keyword.starts_with('#')) {
      header.comments.emplace_back(trim_blanks(*line));  // Only as a comment: PCL would trust a stale size of a grid.
    } else {
      reader.fail_on_line("expected a header line or end_header, found ", excerpt(*line));
    }
  }
  reader.fail_on_line("truncated: the file ends before end_header");
}

inline bool has_ply_mark(FileReader& reader) {
  if (!reader.peek(64).starts_with(ply_start)) return false;
  TextLines lines(reader);
  const PlyHeader header = read_ply_header(reader, lines);
  if (header.elements.empty()) return false;
  Size bytes = 0;
  for (const PlyProperty& property : header.elements.front().properties) bytes += byte_size(property.type);
  return is_mark(header.comments.front(), header.elements.front().count, bytes);
}

}  // namespace mrc::detail
