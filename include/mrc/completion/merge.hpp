#pragma once

// Putting added points into the cloud that a file held, with values for its fields.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "mrc/cloud/point_kinds.hpp"
#include "mrc/completion/completer.hpp"
#include "mrc/core/host_memory.hpp"
#include "mrc/geometry/normals.hpp"
#include "mrc/io/stream/coordinates.hpp"
#include "mrc/io/stream/record_writer.hpp"
#include "mrc/io/stream/text.hpp"

namespace mrc {

/// Points to add to a cloud, from one completion or from one for each of its plants.
struct Additions {
  std::vector<Point<double>> points;
  std::vector<float> confidences;
  std::vector<Index> sources;  ///< The cloud's rows that they take their fields from.

  Size size() const { return std::ssize(points); }
};

/// A completion's added points. Each one's source is the `nearest` measured point, or else the first.
template <GeometryBackend B>
Additions additions_of(B& backend, Completion completion, bool nearest = true) {
  std::vector<Point<double>>& scan = completion.points;
  Additions added{{scan.begin() + completion.measured, scan.end()}, std::move(completion.confidences), {}};
  added.sources.resize(added.size());
  if (!nearest || added.points.empty()) return added;
  scan.resize(completion.measured);
  const Frame frame{added.points.front(), bounds(scan).longest_side()};
  const ResidentCloud references(backend, frame.enter(std::exchange(scan, {})));
  added.sources = knn(backend, ResidentCloud(backend, frame.enter(added.points)).view(), references.view(), 1).indices;
  return added;
}

/// Adds one of mrc's fields. If the scan has its own of that name, in any case, that is kept as `scan_NAME`.
inline void add_field(Cloud& cloud, Field field) {
  for (Field& own : cloud.fields) {
    if (detail::lower_case(own.name) == field.name) own.name = detail::FieldNames(cloud).claim("scan_" + own.name);
  }
  cloud.fields.push_back(std::move(field));
}

namespace detail {

/// Takes out a field that an earlier completion wrote, which CloudCompare may have saved with a prefix.
template <class T>
std::vector<T> take_field(Cloud& cloud, const std::string& name) {
  const Field* field = cloud.find_field(name) != nullptr ? cloud.find_field(name) : cloud.find_field("scalar_" + name);
  std::vector<T> values(cloud.size());
  for (Size row = 0; row < cloud.size(); ++row) values[row] = static_cast<T>((*field)[row]);
  cloud.fields.erase(cloud.fields.begin() + (field - cloud.fields.data()));
  return values;
}

}  // namespace detail

/// Appends the points and adds the fields `generated` and `confidence`. The other fields, or `only` those named, take
/// the values of the points' sources. Without sources they are 0. In LAS each point is return 1 of 1.
inline void append_additions(Cloud& cloud, const Additions& added, const std::vector<std::string>& only = {}) {
  detail::require(added.confidences.size() == added.points.size() &&
                      (added.sources.empty() || added.sources.size() == added.points.size()),
                  "append_additions: expected a confidence and a source for each point");
  const Size size = cloud.size() + added.size();
  const bool again = has_added_points(cloud);
  auto generated =
      again ? detail::take_field<std::uint8_t>(cloud, "generated") : std::vector<std::uint8_t>(cloud.size());
  auto confidence = again ? detail::take_field<float>(cloud, "confidence") : std::vector<float>(cloud.size(), 1);
  generated.resize(size, 1);
  confidence.reserve(size);
  confidence.append_range(added.confidences);

  const bool floats = std::holds_alternative<float>(detail::coordinate_type(cloud.points));
  detail::reserve_large(cloud.points, size);
  cloud.points.append_range(added.points);
  if (floats) detail::round_to_float_if_harmless(cloud);  // Some tools read nothing else.
  for (Field& field : cloud.fields) {
    const bool counts_returns = field.name == "return_number" || field.name == "number_of_returns";
    const bool inherits =
        !counts_returns && !added.sources.empty() && (only.empty() || std::ranges::contains(only, field.name));
    const auto grow = [&]<class T>(std::vector<T>& values) {
      values.reserve(size);
      for (Size i = 0; i < added.size(); ++i)
        values.push_back(inherits ? values.at(added.sources[i]) : static_cast<T>(counts_returns));
    };
    std::visit(grow, field.values);
  }
  add_field(cloud, {"generated", std::move(generated)});
  add_field(cloud, {"confidence", std::move(confidence)});
}

inline constexpr std::array normal_fields{"nx", "ny", "nz"};

inline bool has_normals(const Cloud& cloud) {
  return std::ranges::all_of(normal_fields, [&](const char* name) {
    const Field* field = cloud.find_field(name);
    return field != nullptr && field->values.index() >= Column(std::vector<float>{}).index();
  });
}

/// Estimates the fields nx, ny and nz, facing away from `behind`. The normals that the first `measured` points came
/// with are kept.
template <Backend B>
void add_normals(B& backend, Cloud& cloud, Size measured, const Point<double>& behind) {
  const Size first = has_normals(cloud) ? measured : 0;
  if (first == 0) {
    for (const char* name : normal_fields) add_field(cloud, {name, std::vector<float>(cloud.size())});
  }
  const std::vector<Point<float>> found = normals(backend, cloud.points, behind, first);
  for (Field& field : cloud.fields) {
    const auto axis = std::ranges::find(normal_fields, field.name) - normal_fields.begin();
    const auto fill = [&]<class T>(std::vector<T>& values) {
      for (Size i = 0; i < std::ssize(found); ++i) values[first + i] = static_cast<T>(found[i][axis]);
    };
    if (axis < 3) std::visit(fill, field.values);
  }
}

}  // namespace mrc
