#pragma once

#include <format>
#include <numeric>
#include <set>

#include "mrc/geometry/stems.hpp"
#include "mrc/scene/labels.hpp"

namespace mrc {

/// Where a plot's plants stand, and what they are called.
class Stems {
 public:
  /// The fields that may name the stems, for `ReadSettings::labels`.
  static std::vector<std::string> id_fields() { return {"plant", "plant_id", "id", "name", "label"}; }

  /// A point on each stem, with a direction and a name in its fields if it has them. Throws mrc::Error.
  explicit Stems(const Cloud& table) {
    if (table.dropped > 0) throw Error(std::format("stem {} has no position", table.dropped_rows.front() + 1));
    const Field* ids = id_field(table);
    bool are_numbers = true;
    std::set<double> taken_ids;
    std::set<Point<double>> taken_places;
    for (Size row = 0; row < table.size(); ++row) {
      lines_.push_back({table.points[row], direction(table, row)});
      const double id = ids != nullptr ? (*ids)[row] : static_cast<double>(row + 1);
      if (!(id >= 0 && id < std::numeric_limits<std::int32_t>::max() && id == std::floor(id))) {
        throw Error(std::format("the {} of stem {} is not a word or a whole number from 0 to 2147483646",
                                detail::excerpt(ids->name), row + 1));
      }
      const std::string* word = ids != nullptr ? ids->word(row) : nullptr;
      names_.push_back(word != nullptr ? *word : std::format("{:.0f}", id));
      if (!taken_ids.insert(id).second)
        throw Error(std::format("stem {} has the id of an earlier one, {:?}", row + 1, names_.back()));
      if (!taken_places.insert(table.points[row]).second)
        throw Error(std::format("stem {} is in the place of an earlier one", row + 1));
      numbers_.push_back(static_cast<std::int32_t>(id));
      are_numbers = are_numbers && word == nullptr && id > 0;
    }
    // 0 means no plant, so ids that start there count as words.
    if (are_numbers) names_.clear();
    if (!are_numbers) std::ranges::iota(numbers_, 1);
  }

  /// The field `plant`: for each of these rows its stem's number, and 0 for the others. Throws mrc::Error.
  template <GeometryBackend B>
  Field label(B& backend, const Cloud& cloud, const std::vector<Index>& rows, Axis up) const {
    constexpr double farthest_stem = 1.2;  // The plot spans (-1, 1), and a stem at its edge may lean in.
    const std::vector<Point<double>> plot = select(cloud.points, rows);
    const Frame frame = Frame::around(bounds(plot), up);
    const auto is_within = [&](const StemLine& stem) {
      const auto [x, y, z] = frame.enter(stem.point);
      return std::max(std::abs(x), std::abs(y)) < farthest_stem;
    };
    if (std::ranges::none_of(lines_, is_within)) throw Error("no stem stands in it; are they in the same coordinates?");

    const std::vector<Index> owners = split_by_stems(backend, plot, lines_, up);
    std::vector<std::int32_t> labels(cloud.size());
    for (std::size_t i = 0; i < rows.size(); ++i) labels[rows[i]] = numbers_[owners[i]];
    return {"plant", std::move(labels), names_};
  }

 private:
  /// Three named fields, or three unnamed ones that make a unit vector.
  static Point<double> direction(const Cloud& table, Size row) {
    constexpr double rounding = 0.01;
    for (const auto& [x, y, z] :
         {std::array{"dx", "dy", "dz"}, {"nx", "ny", "nz"}, {"column_3", "column_4", "column_5"}}) {
      const Field *dx = table.find_field(x), *dy = table.find_field(y), *dz = table.find_field(z);
      if (dx == nullptr || dy == nullptr || dz == nullptr) continue;
      const Point<double> lean{(*dx)[row], (*dy)[row], (*dz)[row]};
      const double length = std::hypot(lean[0], lean[1], lean[2]);
      if (dx->name.starts_with("column") ? std::abs(length - 1) < rounding : std::isfinite(length)) return lean;
    }
    return {};
  }

  static const Field* id_field(const Cloud& table) {
    for (const std::string& name : id_fields()) {
      if (const Field* field = detail::find_field_in_any_case(table, name)) return field;
    }
    const auto worded = std::ranges::find_if(table.fields, [](const Field& field) { return !field.words.empty(); });
    return worded == table.fields.end() ? nullptr : &*worded;
  }

  std::vector<StemLine> lines_;
  std::vector<std::int32_t> numbers_;
  std::vector<std::string> names_;  ///< Empty if the numbers are the names.
};

}  // namespace mrc
