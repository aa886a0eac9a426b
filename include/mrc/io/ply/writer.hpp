#pragma once

#include <algorithm>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "mrc/cloud/cloud.hpp"
#include "mrc/cloud/field_names.hpp"
#include "mrc/io/ply/header.hpp"
#include "mrc/io/stream/record_writer.hpp"

namespace mrc::detail {

/// PLY has no 64-bit integers, so they go as doubles.
inline ScalarType ply_type_of(const Column& values) {
  return std::visit(
      []<class T>(const std::vector<T>&) -> ScalarType { return std::conditional_t<sizeof(T) == 8, double, T>{}; },
      values);
}

inline std::string_view ply_type_name(const ScalarType& type) {
  const auto matches = [&](const PlyType& known) { return known.type.index() == type.index(); };
  return std::find_if(ply_types.begin(), ply_types.end(), matches)->name;
}

/// Binary, little endian.
inline void write_ply(std::ostream& stream, const Cloud& cloud) {
  const ScalarType coordinates = coordinate_type(cloud.points);
  stream << "ply\nformat binary_little_endian 1.0\nelement vertex " << cloud.size() << '\n';
  for (const char axis : {'x', 'y', 'z'}) stream << "property " << ply_type_name(coordinates) << ' ' << axis << '\n';

  std::vector<StoredField> fields;
  FieldNames names;
  for (const Field& field : cloud.fields) {
    fields.push_back({&field.values, ply_type_of(field.values)});
    stream << "property " << ply_type_name(fields.back().type) << ' ' << names.claim(without_blanks(field.name))
           << '\n';
  }
  stream << "end_header\n";
  write_records(stream, cloud.points, coordinates, fields);
}

}  // namespace mrc::detail
