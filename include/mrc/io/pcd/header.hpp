#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mrc/io/stream/text_lines.hpp"

namespace mrc::detail {

using PcdName = std::pair<std::string_view, std::string_view>;

/// Viewers find normals by name, and PCD's names are not those of the other formats.
inline constexpr std::array<PcdName, 3> pcd_normal_names{{{"normal_x", "nx"}, {"normal_y", "ny"}, {"normal_z", "nz"}}};

/// From the lowest byte of a packed colour to the highest.
inline constexpr std::array<const char*, 4> pcd_colour_channels{"blue", "green", "red", "alpha"};

struct PcdField {
  std::string name;
  ScalarType type;
  Size count = 1;

  bool is_padding() const { return name == "_"; }
};

struct PcdHeader {
  std::vector<PcdField> fields;
  Size points = 0;
  std::string encoding;
};

/// The words that follow each keyword.
using PcdEntries = std::map<std::string, std::vector<std::string>>;

inline PcdEntries read_pcd_entries(const FileReader& reader, TextLines& lines) {
  constexpr std::array<std::string_view, 10> keywords{"version", "fields", "size",      "type",   "count",
                                                      "width",   "height", "viewpoint", "points", "data"};
  PcdEntries entries;
  while (const auto line = lines.next()) {
    check_header_size(reader);
    std::string_view text = *line;
    const std::string keyword = lower_case(take_word(text));
    if (!std::ranges::contains(keywords, keyword))
      reader.fail_on_line("expected a PCD header line, found ", excerpt(*line));
    for (auto word = take_word(text); !word.empty(); word = take_word(text)) entries[keyword].emplace_back(word);
    if (keyword == "data") return entries;
  }
  reader.fail("truncated: the file ends before DATA");
}

inline std::vector<PcdField> parse_pcd_fields(const FileReader& reader, PcdEntries& entries) {
  const auto &names = entries["fields"], &sizes = entries["size"], &types = entries["type"];
  auto& counts = entries["count"];
  if (counts.empty()) counts.assign(names.size(), "1");
  if (sizes.size() != names.size() || types.size() != names.size() || counts.size() != names.size()) {
    reader.fail("FIELDS, SIZE, TYPE and COUNT differ in length");
  }
  std::vector<PcdField> fields;
  Size columns = 0;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::string code = types[index] + sizes[index];
    const auto type = find_scalar_type(scalar_codes, lower_case(code));
    if (!type) reader.fail("the field ", excerpt(names[index]), " has the unknown type ", excerpt(code));
    const Size count = parse_count(reader, counts[index]);
    if (count > most_columns - columns) reader.fail("more values in a point than the limit of ", most_columns);
    columns += count;
    fields.push_back({names[index], *type, count});
  }
  return fields;
}

/// Leaves `reader` at the first byte of the data.
inline PcdHeader read_pcd_header(const FileReader& reader, TextLines& lines) {
  PcdEntries entries = read_pcd_entries(reader, lines);
  const auto count = [&](const char* keyword, Size otherwise) {
    const Size value = entries[keyword].empty() ? otherwise : parse_count(reader, entries[keyword].front());
    check_point_count(reader, value);
    return value;
  };
  PcdHeader header;
  header.fields = parse_pcd_fields(reader, entries);
  header.points = count("points", count("width", 0) * count("height", 1));
  if (header.points == 0) reader.fail("the cloud has no points: the header counts none");
  if (!entries["data"].empty()) header.encoding = lower_case(entries["data"].front());
  return header;
}

}  // namespace mrc::detail
