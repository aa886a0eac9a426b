#pragma once

#include <array>
#include <charconv>
#include <ostream>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "mrc/cloud/field_names.hpp"
#include "mrc/io/stream/colour_fields.hpp"
#include "mrc/io/table/cells.hpp"

namespace mrc::detail {

/// The fewest digits that read back as the same value.
template <class T>
void append_number(std::string& text, T value) {
  std::array<char, 32> digits;
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

/// A name that stays one cell under any separator, and that no spreadsheet takes for a formula.
inline std::string table_column_name(std::string name) {
  for (char& c : name) {
    if (std::string_view(",;:|\"").contains(c)) c = '_';
  }
  if (name.find_first_of("=+-@") == 0) name.insert(name.begin(), '_');
  return without_blanks(lower_case(name));
}

inline void write_table_rows(std::ostream& stream, const Cloud& cloud, const std::vector<StoredField>& fields,
                             char separator) {
  std::string line;
  for (Size row = 0; row < cloud.size() && stream; ++row) {
    line.clear();
    for (const double coordinate : cloud.points[row]) {
      append_number(line, coordinate);
      line += separator;
    }
    for (const StoredField& field : fields) {
      if (field.words == nullptr) {
        std::visit([&](const auto& values) { append_number(line, values[row]); }, *field.values);
      } else {
        const std::string* word = field.words->word(row);
        line += word != nullptr ? cell_of_word(*word) : "NA";
      }
      line += separator;
    }
    line.back() = '\n';
    stream << line;
  }
}

inline void write_named_table(std::ostream& stream, const Cloud& cloud, char separator) {
  stream << 'x' << separator << 'y' << separator << 'z';
  FieldNames names;
  std::vector<StoredField> fields;
  for (const Field& field : cloud.fields) {
    stream << separator << names.claim(table_column_name(field.name));
    fields.push_back({&field.values, {}, field.words.empty() ? nullptr : &field});
  }
  stream << '\n';
  write_table_rows(stream, cloud, fields, separator);
}

inline void write_csv(std::ostream& stream, const Cloud& cloud) { write_named_table(stream, cloud, ','); }

/// The names are a comment, and only there if fields need them, because many tools expect nothing but numbers.
inline void write_xyz(std::ostream& stream, const Cloud& cloud) {
  if (cloud.fields.empty()) return write_table_rows(stream, cloud, {}, ' ');
  write_named_table(stream << "# ", cloud, ' ');
}

/// PTS has a place for an intensity and a colour, and for nothing else. Readers expect a colour only after an
/// intensity.
inline void write_pts(std::ostream& stream, const Cloud& cloud) {
  const ByteColourFields source(cloud);
  const Field* intensity = cloud.find_field("intensity");
  // The least of PTS. CloudCompare would take a 0 for the red of the colour.
  const Column darkest = std::vector<std::int16_t>(cloud.size(), -2048);
  std::vector<StoredField> fields;
  if (intensity != nullptr || !source.channels().empty())
    fields.push_back({intensity != nullptr ? &intensity->values : &darkest});
  for (const Field* channel : source.channels()) fields.push_back({&channel->values});
  write_table_rows(stream << cloud.size() << '\n', cloud, fields, ' ');
}

}  // namespace mrc::detail
