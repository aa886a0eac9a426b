#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "mrc/cloud/faces.hpp"
#include "mrc/cloud/field.hpp"
#include "mrc/cloud/las_metadata.hpp"

namespace mrc {

/// A point cloud as files hold it, whatever their format.
struct Cloud {
  std::vector<Point<double>> points;
  std::vector<Field> fields = {};        ///< Each has one value for each point.
  Size dropped = 0;                      ///< Points left out on reading because a coordinate was NaN or infinite.
  std::optional<LasMetadata> las = {};   ///< The scale, offset and CRS of a cloud that came from LAS or LAZ.
  std::vector<Index> dropped_rows = {};  ///< Where in the file the dropped points were, from 0.
  Faces faces = {};  ///< Of a mesh, whose vertices the points are. Clear them if points change rows.
  std::vector<std::string> comments = {};  ///< From the header of a PLY file.
  std::optional<std::array<double, 7>> viewpoint =
      {};                                ///< From PCD: the sensor's position, then its quaternion from w.
  std::vector<std::string> unread = {};  ///< What else the file held, such as "the element 'edge'".

  Size size() const { return static_cast<Size>(points.size()); }

  /// Null if there is no field of that name.
  const Field* find_field(std::string_view name) const {
    const auto found = std::ranges::find(fields, name, &Field::name);
    return found == fields.end() ? nullptr : &*found;
  }

  /// Adds a field, or replaces the one of that name. `values` is a std::vector with one value for each point.
  void set_field(std::string name, Column values) {
    Field field{std::move(name), std::move(values)};
    check_field(field);
    if (const Field* existing = find_field(field.name)) {
      fields[existing - fields.data()] = std::move(field);
    } else {
      fields.push_back(std::move(field));
    }
  }

  /// New points are at the origin, and their fields are zero. Faces do not outlive the removal of points.
  void resize(Size count) {
    if (count < size()) faces = {};
    points.resize(count);
    for (Field& field : fields) std::visit([count](auto& column) { column.resize(count); }, field.values);
  }

  /// Adds a point whose fields are all zero.
  void append(Point<double> point) {
    resize(size() + 1);
    points.back() = point;
  }

  /// Adds a point whose fields are those of this cloud's point `source_row`.
  void append(const Point<double>& point, Size source_row) {
    detail::require(source_row >= 0 && source_row < size(), "append: no row ", source_row, " in a cloud of ", size(),
                    " points");
    append(point);
    for (Field& field : fields) std::visit([&](auto& column) { column.back() = column[source_row]; }, field.values);
  }

  /// Throws std::invalid_argument unless `field` has a name and one value for each point.
  void check_field(const Field& field) const {
    detail::require(!field.name.empty(), "cloud: a field has no name");
    detail::require(field.size() == size(), "cloud: the field '", field.name, "' has ", field.size(), " values for ",
                    size(), " points");
  }
};

}  // namespace mrc
