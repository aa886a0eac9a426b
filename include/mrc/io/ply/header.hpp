#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mrc/io/stream/file_reader.hpp"
#include "mrc/io/stream/input_checks.hpp"
#include "mrc/io/stream/scalar.hpp"
#include "mrc/io/stream/text.hpp"

namespace mrc::detail {

struct PlyType {
  std::string_view name;
  std::string_view alias;
  ScalarType type;
};

/// The 64-bit integers are not part of PLY, but some programs write them.
inline constexpr std::array<PlyType, 10> ply_types{{{"char", "int8", std::int8_t{}},
                                                    {"uchar", "uint8", std::uint8_t{}},
                                                    {"short", "int16", std::int16_t{}},
                                                    {"ushort", "uint16", std::uint16_t{}},
                                                    {"int", "int32", std::int32_t{}},
                                                    {"uint", "uint32", std::uint32_t{}},
                                                    {"long", "int64", std::int64_t{}},
                                                    {"ulong", "uint64", std::uint64_t{}},
                                                    {"float", "float32", float{}},
                                                    {"double", "float64", double{}}}};

struct PlyProperty {
  std::string name;
  ScalarType type;
  std::optional<ScalarType> length_type;  ///< Only a list has one.
};

struct PlyElement {
  std::string name;
  Size count = 0;
  std::vector<PlyProperty> properties;

  bool has_lists() const {
    return std::any_of(properties.begin(), properties.end(), [](const PlyProperty& p) { return p.length_type; });
  }
};

struct PlyHeader {
  bool is_ascii = false;
  std::endian order = std::endian::little;
  char line_end = '\n';
  std::vector<PlyElement> elements;
};

/// The next line that is neither blank nor a comment.
inline std::optional<std::string_view> next_ply_line(FileReader& reader, char line_end) {
  while (const auto line = reader.line(line_end)) {
    const std::string_view text = skip_blanks(*line);
    if (text.empty() || text.starts_with('#') || text.starts_with("comment") || text.starts_with("obj_info")) continue;
    return text;
  }
  return std::nullopt;
}

inline ScalarType parse_ply_type(const FileReader& reader, std::string_view word) {
  const std::string name = lower_case(word);
  for (const PlyType& known : ply_types) {
    if (name == known.name || name == known.alias) return known.type;
  }
  reader.fail_on_line("unknown property type ", excerpt(word));
}

inline PlyProperty parse_ply_property(const FileReader& reader, std::string_view text) {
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
  return property;
}

inline PlyElement parse_ply_element(const FileReader& reader, std::string_view text) {
  const std::string name = lower_case(take_word(text));
  const std::string_view word = take_word(text);
  const Size count = parse_number<Size>(word).value_or(-1);
  if (count < 0) reader.fail_on_line("the element ", excerpt(name), " has the impossible count ", excerpt(word));
  return {name, count, {}};
}

inline void parse_ply_format(const FileReader& reader, std::string_view text, PlyHeader& header) {
  const std::string format = lower_case(take_word(text));
  header.is_ascii = format == "ascii";
  header.order = format == "binary_big_endian" ? std::endian::big : std::endian::little;
  if (!header.is_ascii && format != "binary_big_endian" && format != "binary_little_endian") {
    reader.fail_on_line("unknown format ", excerpt(format));
  }
}

/// Reads the line "ply" and returns the character that ends lines. It is settled here because, after the header of a
/// binary file, a line feed that follows a carriage return could be data.
inline char read_ply_signature(FileReader& reader) {
  skip_byte_order_mark(reader);
  const std::string_view start = skip_blanks(reader.peek(256));
  std::string_view rest = start;
  if (lower_case(take_word(rest)) != "ply")
    reader.fail("not a PLY file: it starts with ", excerpt(start), ", not 'ply'");

  const std::string_view gap = rest.substr(0, rest.size() - skip_blanks(rest).size());
  const char line_end = gap.find('\n') == std::string_view::npos && gap.ends_with('\r') ? '\r' : '\n';
  next_ply_line(reader, line_end);
  return line_end;
}

/// Leaves `reader` at the first byte of the data.
inline PlyHeader read_ply_header(FileReader& reader) {
  PlyHeader header;
  header.line_end = read_ply_signature(reader);
  bool has_format = false;
  while (const auto line = next_ply_line(reader, header.line_end)) {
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
      header.elements.push_back(parse_ply_element(reader, text));
    } else if (keyword == "property") {
      if (header.elements.empty()) reader.fail_on_line("a property comes before any element");
      header.elements.back().properties.push_back(parse_ply_property(reader, text));
    } else if (keyword != "comment" && keyword != "obj_info") {
      reader.fail_on_line("expected a header line or end_header, found ", excerpt(*line));
    }
  }
  reader.fail_on_line("truncated: the file ends before end_header");
}

}  // namespace mrc::detail
