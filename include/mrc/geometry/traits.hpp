#pragma once

// What phenotyping measures on a cloud; docs/traits.md has the definitions. This header needs Qhull.

#include <libqhull_r/libqhull_r.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <memory>
#include <span>
#include <vector>

#include "mrc/geometry/areas.hpp"
#include "mrc/geometry/strays.hpp"

namespace mrc {

/// In the cloud's own units.
struct Traits {
  double height = 0;
  double length = 0;  ///< Seen from above, the sides of the narrowest rectangle around the cloud.
  double width = 0;
  double projected_area = 0;  ///< What the surface covers, seen from above.
  double hull_area = 0;       ///< Of the convex hull, seen from above.
  double surface_area = 0;    ///< One side of each leaf.
  double hull_volume = 0;
};

struct TraitName {
  const char* name;
  using Member = double Traits::*;  // Named, or nvcc passes it on in a form that g++ warns about.
  Member member;
};

inline constexpr std::array<TraitName, 7> trait_names{{{"height", &Traits::height},
                                                       {"length", &Traits::length},
                                                       {"width", &Traits::width},
                                                       {"projected_area", &Traits::projected_area},
                                                       {"hull_area", &Traits::hull_area},
                                                       {"surface_area", &Traits::surface_area},
                                                       {"hull_volume", &Traits::hull_volume}}};

namespace detail {

struct Hull {
  double content = 0;  ///< Area or volume.
  std::vector<Point<float>> corners;
  std::vector<std::array<double, 2>> normals;  ///< Of the sides, in two dimensions.
};

/// The convex hull of the first two or three coordinates of a cloud of about unit size.
inline Hull convex_hull(const std::vector<Point<float>>& cloud, int dimensions) {
  // Qhull shakes the points a little (QJ), so that flat or repeated ones are no special case. It wants a few to spare.
  constexpr double rounding = 1e-6;
  std::vector<double> coordinates;
  const int count = std::max(static_cast<int>(cloud.size()), 4);
  for (int i = 0; i < count; ++i) {
    for (int axis = 0; axis < dimensions; ++axis) coordinates.push_back(cloud[i % cloud.size()][axis]);
  }
  std::array<char, 256> message{};
#ifdef _WIN32  // It has no fmemopen, so Qhull's words are lost.
  const std::unique_ptr<FILE, int (*)(FILE*)> log(std::fopen("NUL", "w"), std::fclose);
#else
  const std::unique_ptr<FILE, int (*)(FILE*)> log(fmemopen(message.data(), message.size() - 1, "w"), std::fclose);
#endif
  if (!log) throw std::bad_alloc();
  const std::unique_ptr<qhT, void (*)(qhT*)> qh(new qhT, [](qhT* state) {
    int pieces = 0, bytes = 0;
    qh_freeqhull(state, False);
    qh_memfreeshort(state, &pieces, &bytes);
    delete state;
  });
  qh_zero(qh.get(), log.get());
  char command[] = "qhull QJ1e-10 Pp FA";
  if (qh_new_qhull(qh.get(), dimensions, count, coordinates.data(), False, command, nullptr, log.get()) != 0) {
    std::fflush(log.get());
    throw Error(join("its convex hull cannot be found: ", message.data()));
  }
  Hull hull{qh->totvol > rounding ? qh->totvol : 0, {}, {}};
  for (const vertexT* vertex = qh->vertex_list; vertex->next != nullptr; vertex = vertex->next)
    hull.corners.push_back(cloud[qh_pointid(qh.get(), vertex->point) % cloud.size()]);
  for (const facetT* side = qh->facet_list; dimensions == 2 && side->next != nullptr; side = side->next)
    hull.normals.push_back({side->normal[0], side->normal[1]});
  return hull;
}

/// Nearly all that matter to the hull of a cloud within (-1, 1): the two ends of each thin column along each axis.
inline std::vector<Point<float>> outermost(std::span<const Point<float>> cloud) {
  constexpr Size side = 96, columns = side * side;
  if (std::ssize(cloud) <= 3 * columns) return {cloud.begin(), cloud.end()};
  std::vector<Point<float>> ends(6 * columns, {NAN, NAN, NAN});
  for (const Point<float>& point : cloud) {
    for (int axis = 0; axis < 3; ++axis) {
      const Size column = grid_line(point[(axis + 1) % 3], side) * side + grid_line(point[(axis + 2) % 3], side);
      Point<float>* end = &ends[2 * (axis * columns + column)];
      if (!(end[0][axis] <= point[axis])) end[0] = point;
      if (!(end[1][axis] >= point[axis])) end[1] = point;
    }
  }
  std::erase_if(ends, [](const Point<float>& end) { return std::isnan(end[0]); });
  return ends;
}

/// Of a cloud within (-1, 1), with z up.
template <GeometryBackend B>
Traits local_traits(B& backend, std::span<const Point<float>> cloud) {
  const Hull solid = convex_hull(outermost(cloud), 3), outline = convex_hull(solid.corners, 2);
  const auto extent = [&](double x, double y) {
    double least = Box::unbounded, most = -Box::unbounded;
    for (const Point<float>& corner : outline.corners) {
      least = std::min(least, x * corner[0] + y * corner[1]);
      most = std::max(most, x * corner[0] + y * corner[1]);
    }
    return most - least;
  };
  const auto [x, y] = std::ranges::min(outline.normals, {}, [&](const auto& side) { return extent(side[0], side[1]); });
  const Box box = bounds(solid.corners);
  const Areas tiled = areas(backend, cloud);
  return {.height = box.max[2] - box.min[2],
          .length = extent(-y, x),
          .width = outline.content > 0 ? extent(x, y) : 0,
          .projected_area = std::min(tiled.projected, outline.content),
          .hull_area = outline.content,
          .surface_area = tiled.surface,
          .hull_volume = solid.content};
}

inline Traits scaled(const Traits& traits, double unit) {
  const double square = unit * unit;
  return {traits.height * unit,
          traits.length * unit,
          traits.width * unit,
          traits.projected_area * square,
          traits.hull_area * square,
          traits.surface_area * square,
          traits.hull_volume * square * unit};
}

inline Frame trait_frame(const Box& box, Axis up) {
  const Frame frame{box.centre(), 0.525 * box.longest_side(), up};  // Tiles reach a little beyond their points.
  if (!mrc::is_finite(frame.centre) || !std::isfinite(frame.radius)) throw Error("its coordinates are too large");
  return frame;
}

template <GeometryBackend B>
Traits traits_of(B& backend, const KeptPoints& cloud, Axis up) {
  const Box box = cloud.bounds();
  if (!(box.longest_side() > 0)) return {};
  const Frame frame = trait_frame(box, up);
  Traits traits = scaled(local_traits(backend, cloud.in(frame)), frame.radius);
  traits.height = box.max[static_cast<int>(up)] - box.min[static_cast<int>(up)];  // To the last digit.
  return traits;
}

}  // namespace detail

/// The traits of one cloud in host memory, without its strays and non-finite points. What a flat or empty cloud lacks
/// is 0.
template <class T, GeometryBackend B>
Traits measure_traits(B& backend, const Points<T>& cloud, Axis up = Axis::z) {
  const std::vector<Point<double>> finite = finite_points(cloud);
  return detail::traits_of(backend, {finite, find_strays(backend, finite)}, up);
}

template <GeometryBackend B>
Traits measure_traits(B& backend, const std::vector<Point<double>>& cloud, Axis up = Axis::z) {
  return measure_traits(backend, points(cloud), up);
}

}  // namespace mrc
