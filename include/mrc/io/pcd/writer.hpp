#pragma once

#include <algorithm>
#include <ostream>
#include <string>
#include <vector>

#include "mrc/io/pcd/header.hpp"
#include "mrc/io/stream/colour_fields.hpp"
#include "mrc/io/stream/coordinates.hpp"
#include "mrc/io/table/writer.hpp"

namespace mrc::detail {

inline std::string pcd_field_name(std::string name) {
  for (const auto& [in_file, in_cloud] : pcd_normal_names) {
    if (name == in_cloud) return std::string(in_file);
  }
  std::ranges::replace(name, '#', '_');
  name = without_blanks(name);
  return name == "_" ? "__" : name;  // One underscore means padding.
}

inline std::string pcd_viewpoint(const Cloud& cloud) {
  std::string text;
  for (const double value : cloud.viewpoint.value_or(pcd_no_viewpoint)) append_number(text += ' ', value);
  return text;
}

/// Not compressed, so that every build reads it.
inline void write_pcd(std::ostream& stream, const Cloud& cloud) {
  std::string names, sizes, types, counts;
  Size point_bytes = 0;
  const auto declare = [&](std::string_view name, const ScalarType& type) {
    const std::string_view code = scalar_codes[type.index()];
    names.append(" ").append(name);
    types += {' ', static_cast<char>(code[0] - 'a' + 'A')};
    sizes += {' ', code[1]};
    counts += " 1";
    point_bytes += byte_size(type);
  };
  // PCL's point types take only floats, and Open3D reads doubles only as text.
  const bool as_floats = is_float_harmless(cloud) || floats_keep_digits(cloud);
  const ScalarType coordinates = as_floats ? ScalarType{float{}} : ScalarType{double{}};
  for (const char* axis : {"x", "y", "z"}) declare(axis, coordinates);

  const ByteColourFields source(cloud);
  std::vector<const Field*> channels = source.channels();
  const Field* alpha = cloud.find_field("alpha");
  if (!channels.empty() && alpha != nullptr && std::holds_alternative<std::vector<std::uint8_t>>(alpha->values))
    channels.push_back(alpha);
  const Column colour = pack_colour(channels);
  FieldNames unique;
  std::vector<StoredField> fields;
  for (const Field* field : source.all()) {
    if (!std::ranges::contains(channels, field)) {
      fields.push_back({&field->values, type_of(field->values)});
      declare(unique.claim(pcd_field_name(field->name)), fields.back().type);
    } else if (field == channels.front()) {
      // PCL calls the bytes of rgb a float, except in text, where that would not bring them back.
      const bool has_alpha = channels.size() == 4;
      fields.push_back({&colour, std::uint32_t{}});
      declare(unique.claim(has_alpha ? "rgba" : "rgb"),
              as_floats && !has_alpha ? ScalarType{float{}} : fields.back().type);
    }
  }
  stream << pcd_start << mark(cloud.size(), point_bytes) << "\nVERSION 0.7\nFIELDS" << names << "\nSIZE" << sizes
         << "\nTYPE" << types << "\nCOUNT" << counts << "\nWIDTH " << cloud.size() << "\nHEIGHT 1\nVIEWPOINT"
         << pcd_viewpoint(cloud) << "\nPOINTS " << cloud.size() << "\nDATA " << (as_floats ? "binary\n" : "ascii\n");
  if (as_floats) return write_records(stream, cloud.points, coordinates, fields);
  write_table_rows(stream, cloud, fields, ' ');
}

}  // namespace mrc::detail
