#pragma once

// Which points of a scan make up which plant. All the others pass through.

#include <map>
#include <optional>
#include <ranges>

#include "mrc/prior/placement.hpp"
#include "mrc/scene/measured.hpp"
#include "mrc/scene/stems.hpp"
#include "mrc/scene/support.hpp"

namespace mrc {

/// By default all of a scan is one plant. Each setting is the command's option of that name.
struct PlantSettings {
  struct Ignored {
    std::string field;
    std::vector<std::string> values;
  };

  std::string by = {};                       ///< The field that labels the plants.
  std::vector<std::string> unlabelled = {};  ///< Its values that mean no plant; by default 0 and below.
  std::optional<Stems> stems = {};           ///< In place of `by`.
  std::vector<Ignored> ignore = {};          ///< Points with these values are what the plants stand on, or clutter.
  double ignore_below = no_floor;
  std::optional<double> ignore_lowest = {};  ///< So much of each plant's height is its pot.
};

struct Plant {
  std::optional<std::string> name;  ///< None if the scan is one plant.
  std::vector<Index> rows;
  double floor = no_floor;  ///< Below this height is the ground or the pot.
};

struct Plants {
  std::vector<Plant> each;
  Size unmeasured = 0;               ///< Points that are no measurement, and so in no plant.
  std::optional<Field> labels = {};  ///< With stems, the new field `plant`.
};

namespace detail {

/// In the order of their labels. `none` are those that mean no plant, if they are not the usual ones.
inline std::vector<Plant> group_by_label(const Field& field, const std::vector<Index>& rows,
                                         const std::vector<double>& none) {
  constexpr Size few_scraps = 100;
  const Size most_groups = few_scraps + std::ssize(rows) / fewest_points;
  std::map<double, std::vector<Index>> groups;
  for (const Index row : rows) {
    const double label = field[row];
    if (std::isnan(label) || (none.empty() ? means_no_plant(label) : std::ranges::contains(none, label))) continue;
    groups[label].push_back(row);
    if (std::ssize(groups) > most_groups) {
      throw Error(std::format("{} has more than {} values in {} points, so it does not label plants",
                              excerpt(field.name), most_groups, rows.size()));
    }
  }
  // A sentinel that the other labels count up to is a plant's number.
  if (none.empty() && groups.size() > 1) {
    const double last = groups.rbegin()->first;
    if (is_sentinel(last) && last > 2 * std::next(groups.rbegin())->first) groups.erase(last);
  }
  if (groups.empty()) throw Error("no point has a label in " + excerpt(field.name) + "; see --unlabelled");
  std::vector<Plant> plants;
  for (auto& [label, members] : groups) {
    const std::string* word = field.word(members.front());
    plants.push_back({word != nullptr ? *word : std::format("{:.16g}", label), std::move(members)});
  }
  return plants;
}

inline void set_floor(Plant& plant, const Cloud& cloud, const Support& support, const PlantSettings& settings,
                      Axis up) {
  constexpr Size points_per_stray = 500;  // The foot is not the very lowest point, which may be a stray.
  const auto height_of = [&](Index row) { return height(cloud.points[row], up); };
  std::vector<Index> by_height = plant.rows;
  const auto lowest = by_height.begin() + std::ssize(by_height) / points_per_stray;
  std::ranges::nth_element(by_height, lowest, {}, height_of);
  const double foot = height_of(*lowest);
  if (settings.ignore_lowest) {
    plant.floor = foot + *settings.ignore_lowest;
    std::erase_if(plant.rows, [&](Index row) { return height_of(row) < plant.floor; });
    return;
  }
  Box box;
  for (const Index row : plant.rows) box.include(cloud.points[row]);
  plant.floor = std::max(settings.ignore_below, support.top_under(box, foot));
}

}  // namespace detail

/// Throws mrc::Error if it finds no plant, or the scan lacks a field that the settings name.
template <GeometryBackend B>
Plants split_plants(B& backend, const Cloud& cloud, const PlantSettings& settings, Axis up = Axis::z) {
  std::vector<Index> rows = measured_rows(cloud), ignored;
  if (rows.empty()) throw Error("none of its points is a measurement");
  Plants plants{.each = {}, .unmeasured = cloud.size() - std::ssize(rows)};
  for (const auto& [name, values] : settings.ignore) {
    const Field& field = detail::needed_field(cloud, name);
    for (const std::string& text : values) {
      const auto matches = [&, value = detail::stored_value(field, text)](Index row) { return field[row] == value; };
      ignored.append_range(rows | std::views::filter(matches));
      std::erase_if(rows, matches);
    }
  }
  std::erase_if(rows, [&](Index row) { return height(cloud.points[row], up) < settings.ignore_below; });
  if (rows.empty()) throw Error("all its points are ignored");

  if (settings.stems) {
    plants.labels = settings.stems->label(backend, cloud, rows, up);
    plants.each = detail::group_by_label(*plants.labels, rows, {0});
  } else if (!settings.by.empty()) {
    const Field& field = detail::needed_field(cloud, settings.by);
    std::vector<double> none;
    none.reserve(settings.unlabelled.size());
    for (const std::string& text : settings.unlabelled) none.push_back(detail::stored_value(field, text));
    plants.each = detail::group_by_label(field, rows, none);
  } else {
    plants.each.push_back({std::nullopt, std::move(rows)});
  }
  const detail::Support support(cloud.points, ignored, up);
  for (Plant& plant : plants.each) detail::set_floor(plant, cloud, support, settings, up);
  return plants;
}

}  // namespace mrc
