#pragma once

#include <algorithm>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "mrc/io/pcd/header.hpp"
#include "mrc/io/stream/coordinates.hpp"
#include "mrc/io/table/writer.hpp"

namespace mrc::detail {

/// The channels of an 8-bit colour in the order in which PCD packs them: three, four or none.
inline std::vector<const Field*> pcd_colour_fields(const Cloud& cloud) {
  std::vector<const Field*> channels;
  for (const char* name : pcd_colour_channels) {
    const Field* field = cloud.find_field(name);
    if (field == nullptr || !std::holds_alternative<std::vector<std::uint8_t>>(field->values)) break;
    channels.push_back(field);
  }
  if (channels.size() < 3) channels.clear();
  return channels;
}

inline Column pack_pcd_colour(const std::vector<const Field*>& channels) {
  std::vector<std::uint32_t> packed(channels.empty() ? 0 : channels.front()->size());
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    const auto& values = std::get<std::vector<std::uint8_t>>(channels[channel]->values);
    for (std::size_t row = 0; row < packed.size(); ++row) packed[row] |= std::uint32_t{values[row]} << (8 * channel);
  }
  return packed;
}

inline std::string pcd_field_name(std::string name) {
  for (const auto& [in_file, in_cloud] : pcd_normal_names) {
    if (name == in_cloud) return std::string(in_file);
  }
  std::ranges::replace(name, '#', '_');
  name = without_blanks(name);
  return name == "_" ? "__" : name;  // One underscore means padding.
}

/// Not compressed, so that every build reads it.
inline void write_pcd(std::ostream& stream, const Cloud& cloud) {
  std::string names, sizes, types, counts;
  const auto declare = [&](std::string_view name, const ScalarType& type) {
    const std::string_view code = scalar_codes[type.index()];
    names.append(" ").append(name);
    types += {' ', static_cast<char>(code[0] - 'a' + 'A')};
    sizes.append(" ").append(code.substr(1));
    counts.append(" 1");
  };
  // PCL's point types take only floats, and Open3D reads doubles only as text.
  const bool as_floats = is_float_harmless(cloud);
  const ScalarType coordinates = as_floats ? ScalarType{float{}} : ScalarType{double{}};
  for (const char* axis : {"x", "y", "z"}) declare(axis, coordinates);

  const std::vector<const Field*> channels = pcd_colour_fields(cloud);
  const Column colour = pack_pcd_colour(channels);
  FieldNames unique;
  std::vector<StoredField> fields;
  for (const Field& field : cloud.fields) {
    if (!std::ranges::contains(channels, &field)) {
      fields.push_back({&field.values, type_of(field.values)});
      declare(unique.claim(pcd_field_name(field.name)), fields.back().type);
    } else if (field.name == "red") {
      fields.push_back({&colour, std::uint32_t{}});
      declare(unique.claim(channels.size() == 4 ? "rgba" : "rgb"), fields.back().type);
    }
  }
  stream << "# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7\nFIELDS" << names << "\nSIZE" << sizes << "\nTYPE"
         << types << "\nCOUNT" << counts << "\nWIDTH " << cloud.size() << "\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS "
         << cloud.size() << "\nDATA " << (as_floats ? "binary\n" : "ascii\n");
  if (as_floats) return write_records(stream, cloud.points, coordinates, fields);
  write_table_rows(stream, cloud, fields, ' ');
}

}  // namespace mrc::detail
