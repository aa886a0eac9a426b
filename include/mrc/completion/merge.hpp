#pragma once

// Putting added points into the cloud that a file held, with values for its fields.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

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
  std::vector<Index> sources;  ///< The cloud's rows that they take their colour and label from.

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

/// Adds one of mrc's fields. If the scan has its own of that name, that is kept as `scan_NAME`.
inline void add_field(Cloud& cloud, Field field) {
  const auto own = std::ranges::find(cloud.fields, field.name, &Field::name);
  for (std::string name = field.name; own != cloud.fields.end() && own->name == field.name;) {
    name.insert(0, "scan_");
    if (cloud.find_field(name) == nullptr) own->name = name;
  }
  cloud.fields.push_back(std::move(field));
}

/// Those of the cloud's fields that hold a colour. In a file without names, they are three columns of bytes together.
inline std::vector<std::string> colour_fields(const Cloud& cloud) {
  std::vector<std::string> named, unnamed;
  for (const Field& field : cloud.fields) {
    const std::string name = detail::lower_case(field.name);
    for (const std::string channel : {"red", "green", "blue", "alpha", "nir"}) {
      if (name == channel || name == channel.substr(0, 1) || name.ends_with('_' + channel)) named.push_back(field.name);
    }
    if (name.starts_with("column_") && std::holds_alternative<std::vector<std::uint8_t>>(field.values) &&
        field.words.empty()) {
      unnamed.push_back(field.name);
    } else if (unnamed.size() < 3) {
      unnamed.clear();
    }
  }
  if (named.size() >= 3) return named;
  return unnamed.size() >= 3 ? unnamed : std::vector<std::string>{};
}

namespace detail {

/// A field's values for a cloud that is about to grow: what an earlier run wrote there, or else `otherwise`.
template <class T>
std::vector<T> carried_over(const Cloud& cloud, const char* name, T otherwise, Size room) {
  std::vector<T> values;
  values.reserve(cloud.size() + room);
  const Field* earlier = cloud.find_field(name);
  for (Size i = 0; i < cloud.size(); ++i)
    values.push_back(earlier != nullptr ? static_cast<T>((*earlier)[i]) : otherwise);
  return values;
}

}  // namespace detail

/// Appends the points and sets the fields `generated` and `confidence`. The `inherited` fields take the values of the
/// points' sources, and the others 0; in LAS each is return 1 of 1.
inline void append_additions(Cloud& cloud, const Additions& added, const std::vector<std::string>& inherited) {
  detail::require(added.confidences.size() == added.points.size() &&
                      (inherited.empty() || added.sources.size() == added.points.size()),
                  "append_additions: expected a confidence and a source for each point");
  const Size size = cloud.size() + added.size();
  auto generated = detail::carried_over<std::uint8_t>(cloud, "generated", 0, added.size());
  auto confidence = detail::carried_over<float>(cloud, "confidence", 1, added.size());
  generated.resize(size, 1);
  confidence.insert(confidence.end(), added.confidences.begin(), added.confidences.end());

  const bool floats = std::holds_alternative<float>(detail::coordinate_type(cloud.points));
  detail::reserve_large(cloud.points, size);
  cloud.points.insert(cloud.points.end(), added.points.begin(), added.points.end());
  if (floats) detail::round_to_float_if_harmless(cloud);  // Some tools read nothing else.
  for (Field& field : cloud.fields) {
    const bool inherits = std::ranges::count(inherited, field.name) > 0;
    const bool counts_returns = field.name == "return_number" || field.name == "number_of_returns";
    const auto grow = [&]<class T>(std::vector<T>& values) {
      values.reserve(size);
      for (Size i = 0; i < added.size(); ++i)
        values.push_back(inherits ? values.at(added.sources[i]) : static_cast<T>(counts_returns));
    };
    std::visit(grow, field.values);
  }
  cloud.set_field("generated", std::move(generated));
  cloud.set_field("confidence", std::move(confidence));
}

/// The points of a cloud that no completion added.
inline std::vector<Point<double>> measured_points(const Cloud& cloud) {
  const Field* generated = cloud.find_field("generated");
  std::vector<Point<double>> measured;
  for (Size row = 0; row < cloud.size(); ++row) {
    if (generated == nullptr || (*generated)[row] == 0) measured.push_back(cloud.points[row]);
  }
  return measured;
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
    for (const char* name : normal_fields) cloud.set_field(name, std::vector<float>(cloud.size()));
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
