#pragma once

#include <cstdint>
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

inline Surface plant_surface(Random& random, PlantForm form) {
  Surface surface;
  if (form == PlantForm::grass) {
    add_grass(surface, random);
  } else if (form == PlantForm::rosette) {
    add_rosette(surface, random);
  } else if (form == PlantForm::seedling) {
    add_seedling(surface, random);
  } else if (form == PlantForm::cereal) {
    (chance(random, 0.55) ? add_tall_cereal : add_tillered_cereal)(surface, random);
  } else if (chance(random, 0.55)) {
    add_soybean(surface, random);
  } else {
    add_tomato(surface, random);
  }
  return surface;
}

}  // namespace detail::procedural

/// `count` points in random order, uniform by area over a random plant of the given form. z is up and the stem starts
/// at the origin; size and heading are arbitrary. Throws std::invalid_argument if `count` is negative.
inline std::vector<Point<double>> plant(Random& random, Size count, PlantForm form) {
  detail::require(count >= 0, "plant: expected a count of 0 or more, got ", count);
  return detail::procedural::plant_surface(random, form).sample(random, count);
}

/// The same with a random young plant: 45% grass, 7% rosette, 22% seedling and 26% compound.
inline std::vector<Point<double>> plant(Random& random, Size count) {
  const double pick = random.uniform();
  if (pick < 0.45) return plant(random, count, PlantForm::grass);
  if (pick < 0.52) return plant(random, count, PlantForm::rosette);
  return plant(random, count, pick < 0.74 ? PlantForm::seedling : PlantForm::compound);
}

}  // namespace mrc
