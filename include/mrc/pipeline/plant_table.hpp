#pragma once

#include <format>
#include <limits>
#include <optional>
#include <ranges>
#include <string>
#include <utility>

#include "mrc/cloud/table.hpp"
#include "mrc/completion/trait_estimate.hpp"
#include "mrc/io/stream/text.hpp"

namespace mrc {

/// A measurement in a table. Digits beyond the seventh are noise, and what is not finite is nothing.
inline Cell figure(double value) {
  return std::isfinite(value) ? Cell(detail::parse_number<double>(std::format("{:.7g}", value)).value_or(value))
                              : Cell();
}

/// What became of one plant. docs/command.md explains the columns.
struct PlantRow {
  std::optional<std::string> name = {}, refusal = {};
  Size measured = 0, added = 0;
  Size dropped = 0, unmeasured = 0;  ///< Of the whole scan.
  std::optional<Size> strays = {};
  std::optional<Coverage> fit = {};
  std::optional<TraitEstimate> traits = {};
  double tolerance = std::numeric_limits<double>::quiet_NaN();

  /// Each under its column's name.
  std::vector<std::pair<std::string, Cell>> cells() const {
    const auto known = [](const auto& value) { return value ? Cell(*value) : Cell(); };
    std::vector<std::pair<std::string, Cell>> row{{"status", refusal ? "refused" : "completed"},
                                                  {"measured", measured},
                                                  {"dropped", dropped},
                                                  {"added", added},
                                                  {"ucd", fit ? figure(fit->ucd) : Cell()},
                                                  {"uhd", fit ? figure(fit->uhd) : Cell()},
                                                  {"message", known(refusal)},
                                                  {"plant", known(name)},
                                                  {"strays", known(strays)}};
    for (const auto& [trait, member] : trait_names) {
      for (const auto& [suffix, which] : {std::pair{"before", &TraitEstimate::before},
                                          {"after", &TraitEstimate::after},
                                          {"low", &TraitEstimate::low},
                                          {"high", &TraitEstimate::high}}) {
        row.emplace_back(std::format("{}_{}", trait, suffix), traits ? figure((*traits).*which.*member) : Cell());
      }
    }
    row.emplace_back("unmeasured", unmeasured);
    row.emplace_back("tolerance", figure(tolerance));
    return row;
  }
};

inline Table plant_table(const std::vector<PlantRow>& plants) {
  Table table{.columns = {std::from_range, PlantRow{}.cells() | std::views::keys}, .keyword_columns = {"status"}};
  for (const PlantRow& plant : plants) table.rows.emplace_back(std::from_range, plant.cells() | std::views::values);
  return table;
}

}  // namespace mrc
