#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "mrc/core/error.hpp"
#include "mrc/core/points.hpp"
#include "mrc/core/random.hpp"
#include "mrc/shapes/plants/cereal.hpp"
#include "mrc/shapes/plants/grass.hpp"
#include "mrc/shapes/plants/rosette.hpp"
#include "mrc/shapes/plants/seedling.hpp"
#include "mrc/shapes/plants/soybean.hpp"
#include "mrc/shapes/plants/tomato.hpp"

namespace mrc {

enum class PlantForm : std::uint8_t { grass, rosette, seedling, compound, cereal };

namespace detail::procedural {

/// `leaf_thickness` is relative to a grown leaf's length; with 0, blades are single sheets.
inline Surface plant_surface(Random& random, PlantForm form, double leaf_thickness = 0) {
  Body body(leaf_thickness);
  if (form == PlantForm::grass) {
    add_grass(body, random);
  } else if (form == PlantForm::rosette) {
    add_rosette(body, random);
  } else if (form == PlantForm::cereal) {
    (chance(random, 0.7) ? add_tall_cereal : add_tillered_cereal)(body, random);
  } else if (form == PlantForm::seedling && chance(random, 0.65)) {
    add_seedling(body, random);
  } else if (form == PlantForm::seedling) {
    add_tomato(body, random, between(random, 1, 2));
  } else if (chance(random, 0.45)) {
    add_soybean(body, random);
  } else {
    add_tomato(body, random, between(random, 3, chance(random, 0.7) ? 5 : 9));
  }
  return std::move(body).surface();
}

inline PlantForm young_form(Random& random) {
  const double pick = random.uniform();
  if (pick < 0.45) return PlantForm::grass;
  if (pick < 0.52) return PlantForm::rosette;
  return pick < 0.74 ? PlantForm::seedling : PlantForm::compound;
}

}  // namespace detail::procedural

/// `count` points in random order, uniform by area over a random plant of the given form. z is up and the stem starts
/// at the origin; size and heading are arbitrary. Organ 1 is the stem with its petioles and flowers, and 2 upwards are
/// the leaves or leaflets, from the lowest base. Throws std::invalid_argument if `count` is negative.
inline LabelledShape labelled_plant(Random& random, Size count, PlantForm form) {
  using namespace detail::procedural;
  detail::require(count >= 0, "plant: expected a count of 0 or more, got ", count);
  // Whether a scan resolves both faces of a leaf depends on the scanner more than on the species.
  const double leaf_thickness = chance(random, 0.5) ? log_uniform(random, 0.005, 0.024) : 0;
  return plant_surface(random, form, leaf_thickness).labelled_sample(random, count);
}

/// The same with a random young plant: 45% grass, 7% rosette, 22% seedling and 26% compound.
inline LabelledShape labelled_plant(Random& random, Size count) {
  return labelled_plant(random, count, detail::procedural::young_form(random));
}

/// The points of `labelled_plant`.
inline std::vector<Point<double>> plant(Random& random, Size count, PlantForm form) {
  return labelled_plant(random, count, form).points;
}

inline std::vector<Point<double>> plant(Random& random, Size count) { return labelled_plant(random, count).points; }

}  // namespace mrc
