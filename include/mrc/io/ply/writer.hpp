#pragma once

#include <algorithm>
#include <deque>
#include <ostream>
#include <string>
#include <variant>
#include <vector>

#include "mrc/io/ply/header.hpp"
#include "mrc/io/stream/colour_fields.hpp"
#include "mrc/io/stream/coordinates.hpp"

namespace mrc::detail {

/// PLY has no 64-bit integers. They go as doubles, or as NAME_high and NAME_low if a double would round any.
class PlyProperties {
 public:
  explicit PlyProperties(const Cloud& cloud) : fields_(cloud) {
    for (const Field* field : fields_.all())
      std::visit([&](const auto& values) { add(*field, values); }, field->values);
  }

  std::vector<StoredField> stored;
  std::string header;
  Size bytes = 0;

 private:
  template <class T>
  void add(const Field& field, const std::vector<T>& values) {
    if constexpr (std::integral<T> && sizeof(T) == 8) {
      constexpr std::int64_t exact = std::int64_t{1} << 53;
      if (std::ranges::all_of(values, [&](T value) {
            return std::cmp_less_equal(value, exact) && std::cmp_greater_equal(value, -exact);
          }))
        return declare(field.name, field.values, double{});
      std::vector<std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>> high(values.size());
      std::ranges::transform(values, high.begin(), [](T value) { return value >> 32; });
      const Column& upper = halves_.emplace_back(std::move(high));
      declare(field.name + "_high", upper, type_of(upper));
      declare(field.name + "_low", halves_.emplace_back(std::vector<std::uint32_t>(values.begin(), values.end())),
              std::uint32_t{});
    } else {
      declare(field.name, field.values, T{});
    }
  }

  void declare(const std::string& name, const Column& values, const ScalarType& type) {
    stored.push_back({&values, type});
    header += join("property ", ply_types[type.index()], ' ', names_.claim(without_blanks(name)), '\n');
    bytes += byte_size(type);
  }

  ByteColourFields fields_;
  std::deque<Column> halves_;
  FieldNames names_;
};

/// Most programs take only a byte for the number of corners.
inline bool has_long_faces(const Faces& faces) {
  for (Size face = 0; face < faces.size(); ++face) {
    if (faces[face].size() > 255) return true;
  }
  return false;
}

inline void write_ply_faces(std::ostream& stream, const Faces& faces) {
  const Size count_bytes = has_long_faces(faces) ? 4 : 1;
  std::string row;
  for (Size face = 0; face < faces.size() && stream; ++face) {
    const std::span<const Index> corners = faces[face];
    row.resize(4 + 4 * corners.size());
    store_little_endian<std::int32_t>(corners.size(), row.data());
    for (std::size_t corner = 0; corner < corners.size(); ++corner)
      store_little_endian<std::int32_t>(corners[corner], &row[count_bytes + 4 * corner]);
    stream.write(row.data(), count_bytes + 4 * std::ssize(corners));
  }
}

/// Binary, little endian.
inline void write_ply(std::ostream& stream, const Cloud& cloud) {
  const ScalarType coordinates = floats_keep_digits(cloud) ? ScalarType{float{}} : ScalarType{double{}};
  const PlyProperties properties(cloud);
  const bool has_faces = cloud.faces.size() > 0 && cloud.faces.fit(cloud.size());
  stream << ply_start << mark(cloud.size(), 3 * byte_size(coordinates) + properties.bytes) << '\n';
  for (std::string comment : cloud.comments) {
    std::ranges::replace_if(comment, is_blank, ' ');
    stream << "comment " << comment << '\n';
  }
  stream << "element vertex " << cloud.size() << '\n';
  for (const char axis : {'x', 'y', 'z'})
    stream << "property " << ply_types[coordinates.index()] << ' ' << axis << '\n';
  stream << properties.header;
  if (has_faces) {
    stream << "element face " << cloud.faces.size() << "\nproperty list "
           << (has_long_faces(cloud.faces) ? "int" : "uchar") << " int vertex_indices\n";
  }
  stream << "end_header\n";
  write_records(stream, cloud.points, coordinates, properties.stored);
  if (has_faces) write_ply_faces(stream, cloud.faces);
}

}  // namespace mrc::detail
