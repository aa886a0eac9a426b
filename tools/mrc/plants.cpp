#include "plants.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <map>
#include <numeric>
#include <sstream>

#include "mrc/io/cloud_file.hpp"

namespace mrc::cli {
namespace {

std::string without_case_or_blanks(const std::string& name) { return detail::without_blanks(detail::lower_case(name)); }

const Field* find_field_in_any_case(const Cloud& cloud, const std::string& name) {
  if (const Field* exact = cloud.find_field(name)) return exact;
  const auto found = std::ranges::find(cloud.fields, without_case_or_blanks(name),
                                       [](const Field& field) { return without_case_or_blanks(field.name); });
  return found == cloud.fields.end() ? nullptr : &*found;
}

const Field& needed_field(const Cloud& cloud, const std::string& name) {
  if (const Field* field = find_field_in_any_case(cloud, name)) return *field;
  std::string names;
  for (const Field& field : cloud.fields) names += (names.empty() ? "" : ", ") + detail::excerpt(field.name);
  throw Error(detail::join("it has no field ", detail::excerpt(name), "; ",
                           names.empty() ? "it has only coordinates" : "its fields are " + names));
}

/// The numbers that the field stores for these values, which a user typed.
std::vector<double> stored_values(const Field& field, const std::vector<std::string>& values) {
  std::vector<double> stored;
  for (const std::string& value : values) {
    const auto number = detail::parse_number<double>(value);
    if (!field.words.empty()) {
      stored.push_back(static_cast<double>(std::ranges::find(field.words, value) - field.words.begin() + 1));
    } else if (!number) {
      throw Error(
          detail::join("the field ", detail::excerpt(field.name), " holds numbers, not ", detail::excerpt(value)));
    } else {
      stored.push_back(std::holds_alternative<std::vector<float>>(field.values) ? static_cast<float>(*number)
                                                                                : *number);
    }
  }
  return stored;
}

/// Segmenters mark what is no plant by 0, a negative number, or, as lidR does, the largest number.
bool means_no_plant(double label) {
  return label <= 0 || label == std::numeric_limits<std::int32_t>::max() || label > 1e38;
}

std::vector<Plant> group_by_label(const Field& field, const std::vector<Index>& rows,
                                  const std::optional<std::vector<double>>& unlabelled) {
  std::map<double, std::vector<Index>> groups;
  for (const Index row : rows) {
    const double label = field[row];
    if (std::isnan(label) || (unlabelled ? std::ranges::count(*unlabelled, label) > 0 : means_no_plant(label)))
      continue;
    groups[label].push_back(row);
  }
  std::vector<Plant> plants;
  for (auto& [label, members] : groups) {
    const std::string* word = field.word(members.front());
    plants.push_back({word != nullptr ? *word : detail::join(std::setprecision(16), label), std::move(members)});
  }
  return plants;
}

/// Three named fields, or three unnamed ones that make a unit vector.
Point<double> stem_direction(const Cloud& stems, Size row) {
  for (const auto& [x, y, z] :
       {std::array{"dx", "dy", "dz"}, {"nx", "ny", "nz"}, {"column_3", "column_4", "column_5"}}) {
    const Field *dx = stems.find_field(x), *dy = stems.find_field(y), *dz = stems.find_field(z);
    if (dx == nullptr || dy == nullptr || dz == nullptr) continue;
    const Point<double> direction{(*dx)[row], (*dy)[row], (*dz)[row]};
    const double length = std::hypot(direction[0], direction[1], direction[2]);
    if (dx->name.starts_with("column") ? std::abs(length - 1) < 0.01 : std::isfinite(length)) return direction;
  }
  return {};
}

Field stem_names(const Cloud& stems) {
  for (const char* name : {"plant", "plant_id", "id", "name", "label"}) {
    if (const Field* field = find_field_in_any_case(stems, name)) return *field;
  }
  const auto worded = std::ranges::find_if(stems.fields, [](const Field& field) { return !field.words.empty(); });
  if (worded != stems.fields.end()) return *worded;
  std::vector<std::int32_t> numbers(stems.size());
  std::iota(numbers.begin(), numbers.end(), 1);
  return {"plant", numbers};
}

}  // namespace

PlantFinder::PlantFinder(const CompleteOptions& options) : options_(options) {
  for (const std::string& rule : options.ignored) {
    std::istringstream parts(rule);
    Ignored& ignored = ignored_.emplace_back();
    std::getline(parts, ignored.field, '=');
    for (std::string value; std::getline(parts, value, ',');) ignored.values.push_back(value);
    if (ignored.values.empty()) throw UsageError("--ignore takes FIELD=VALUE, as in classification=2, not " + rule);
  }
  if (options.stems.empty()) return;
  const Cloud stems = options.up == Axis::z ? read_positions(options.stems) : read_cloud(options.stems);
  if (stems.dropped > 0)
    throw FileError(options.stems, detail::join("stem ", stems.dropped_rows.front() + 1, " has no position"));
  stem_labels_ = stem_names(stems);
  for (Size row = 0; row < stems.size(); ++row) {
    stems_.push_back({stems.points[row], stem_direction(stems, row)});
    const double label = stem_labels_[row];
    if (!(label >= 0 && label <= std::numeric_limits<std::int32_t>::max() && label == std::floor(label))) {
      throw FileError(options.stems, detail::join("the ", detail::excerpt(stem_labels_.name), " of stem ", row + 1,
                                                  " is not a word or a whole number from 0 to 2147483647"));
    }
  }
}

Plants PlantFinder::operator()(Cpu& cpu, Cloud& cloud) const {
  std::vector<Index> rows = kept_rows(cloud);
  if (rows.empty()) throw Error("all its points are ignored");
  Plants plants;
  if (!stems_.empty()) {
    const Field& field = label_by_stems(cpu, cloud, rows);
    plants = {group_by_label(field, rows, std::vector<double>{}), field.name};
  } else if (!options_.by.empty()) {
    const Field& field = needed_field(cloud, options_.by);
    std::optional<std::vector<double>> unlabelled;
    if (!options_.unlabelled.empty()) unlabelled = stored_values(field, options_.unlabelled);
    plants = {group_by_label(field, rows, unlabelled), field.name};
    if (plants.each.empty())
      throw Error("no point has a label in " + detail::excerpt(field.name) + "; see --unlabelled");
  } else {
    plants.each.push_back({std::nullopt, std::move(rows)});
  }
  for (Plant& plant : plants.each) cut_off_base(cloud, plant);
  return plants;
}

std::vector<Index> PlantFinder::kept_rows(const Cloud& cloud) const {
  std::vector<Index> rows(cloud.size());
  std::iota(rows.begin(), rows.end(), 0);
  for (const Ignored& ignored : ignored_) {
    const Field& field = needed_field(cloud, ignored.field);
    const std::vector<double> values = stored_values(field, ignored.values);
    std::erase_if(rows, [&](Index row) { return std::ranges::count(values, field[row]) > 0; });
  }
  if (const auto floor = options_.ignore_below)
    std::erase_if(rows, [&](Index row) { return cloud.points[row][static_cast<int>(options_.up)] < *floor; });
  return rows;
}

const Field& PlantFinder::label_by_stems(Cpu& cpu, Cloud& cloud, const std::vector<Index>& rows) const {
  const std::vector<Point<double>> plot = select(cloud.points, rows);
  const Frame frame = Frame::around(bounds(plot), options_.up);
  const auto is_within = [&](const StemLine& stem) {
    const auto [x, y, z] = frame.enter(stem.point);
    return std::max(std::abs(x), std::abs(y)) < 1.2;
  };
  if (std::ranges::none_of(stems_, is_within))
    throw Error("no stem of " + options_.stems.string() + " stands in it; are they in the same coordinates?");

  const std::vector<Index> owners = split_by_stems(cpu, plot, stems_, options_.up);
  std::vector<std::int32_t> labels(cloud.size(), -1);
  for (std::size_t i = 0; i < rows.size(); ++i) labels[rows[i]] = static_cast<std::int32_t>(stem_labels_[owners[i]]);
  detail::FieldNames names;
  for (const Field& field : cloud.fields) names.claim(field.name);
  return cloud.fields.emplace_back(Field{names.claim("plant"), std::move(labels), stem_labels_.words});
}

void PlantFinder::cut_off_base(const Cloud& cloud, Plant& plant) const {
  plant.floor = options_.ignore_below.value_or(plant.floor);
  if (!options_.ignore_lowest) return;
  const auto height = [&](Index row) { return cloud.points[row][static_cast<int>(options_.up)]; };
  std::vector<Index> by_height = plant.rows;
  const auto lowest = by_height.begin() + std::ssize(by_height) / 500;  // Not the very lowest, which may be a stray.
  std::ranges::nth_element(by_height, lowest, {}, height);
  plant.floor = height(*lowest) + *options_.ignore_lowest;
  std::erase_if(plant.rows, [&](Index row) { return height(row) < plant.floor; });
}

}  // namespace mrc::cli
