#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mrc/io/stream/input_checks.hpp"
#include "mrc/io/stream/mark.hpp"
#include "mrc/io/stream/text_lines.hpp"

namespace mrc::detail {

using PcdName = std::pair<std::string_view, std::string_view>;

/// Viewers find normals by name, and PCD's names are not those of the other formats.
inline constexpr std::array<PcdName, 3> pcd_normal_names{{{"normal_x", "nx"}, {"normal_y", "ny"}, {"normal_z", "nz"}}};

inline constexpr std::array<double, 7> pcd_no_viewpoint{0, 0, 0, 1, 0, 0, 0};

/// Of the files that are written here. The mark follows.
inline constexpr std::string_view pcd_start = "# .PCD v0.7 - Point Cloud Data file format\n# ";

struct PcdField {
  std::string name;
  ScalarType type;
  Size count = 1;

  bool is_padding() const { return name == "_"; }
};

struct PcdHeader {
  std::vector<PcdField> fields;
  Size points = 0;
  Size width = 0;  ///< Of an image; 0 if the points are none.
  std::array<double, 7> viewpoint = pcd_no_viewpoint;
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
  if (count("height", 1) > 1 && count("width", 0) * count("height", 1) == header.points)
    header.width = count("width", 0);
  if (entries["viewpoint"].size() == header.viewpoint.size()) {
    std::ranges::transform(entries["viewpoint"], header.viewpoint.begin(),
                           [](const std::string& word) { return parse_number<double>(word).value_or(0); });
  }
  if (!entries["data"].empty()) header.encoding = lower_case(entries["data"].front());
  return header;
}

inline bool has_pcd_mark(FileReader& reader) {
  if (!reader.accept(pcd_start)) return false;
  const std::string text(reader.line('\n').value_or(""));
  TextLines lines(reader);
  const PcdHeader header = read_pcd_header(reader, lines);
  Size bytes = 0;
  for (const PcdField& field : header.fields) bytes += field.count * byte_size(field.type);
  return is_mark(text, header.points, bytes);
}

}  // namespace mrc::detail
