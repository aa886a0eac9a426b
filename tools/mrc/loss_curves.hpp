#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "mrc/picture/image.hpp"

namespace mrc::cli {

/// A run's losses over its steps.
struct LossCurves {
  struct Row {
    Size step = 0;
    double seconds = 0;
    std::vector<double> losses;
  };

  std::vector<std::string> names;
  std::vector<Row> rows;

  /// Nothing, unless the text is as `write_csv` writes it.
  static std::optional<LossCurves> read_csv(std::istream& csv);
  void write_csv(std::ostream& csv) const;

  /// A chart for each loss. There must be a row.
  Image draw() const;
};

}  // namespace mrc::cli
