#pragma once

#include <ostream>
#include <type_traits>
#include <variant>
#include <vector>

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

/// Binary, little endian.
inline void write_ply(std::ostream& stream, const Cloud& cloud) {
  const ScalarType coordinates = coordinate_type(cloud.points);
  stream << "ply\nformat binary_little_endian 1.0\nelement vertex " << cloud.size() << '\n';
  for (const char axis : {'x', 'y', 'z'})
    stream << "property " << ply_types[coordinates.index()] << ' ' << axis << '\n';

  std::vector<StoredField> fields;
  FieldNames names;
  for (const Field& field : cloud.fields) {
    fields.push_back({&field.values, ply_type_of(field.values)});
    stream << "property " << ply_types[fields.back().type.index()] << ' ' << names.claim(without_blanks(field.name))
           << '\n';
  }
  stream << "end_header\n";
  write_records(stream, cloud.points, coordinates, fields);
}

}  // namespace mrc::detail
