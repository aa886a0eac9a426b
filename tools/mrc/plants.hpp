#pragma once

// Which points of a scan make up which plant. All the others pass through.

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "mrc/cloud/cloud.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/geometry/stems.hpp"

namespace mrc::cli {

struct Plant {
  std::optional<std::string> label;
  std::vector<Index> rows;
  double floor = -std::numeric_limits<double>::infinity();  ///< Below it is the ground or the pot.
};

struct Plants {
  std::vector<Plant> each;
  std::string label_field;  ///< Empty if the scan is one plant.
};

class PlantFinder {
 public:
  /// Reads the stems. Throws UsageError or FileError.
  explicit PlantFinder(const CompleteOptions& options);

  /// With stems, it adds a field that says which plant each point went to. Throws mrc::Error if it finds no plant.
  Plants operator()(Cpu& cpu, Cloud& cloud) const;

 private:
  struct Ignored {
    std::string field;
    std::vector<std::string> values;
  };

  std::vector<Index> kept_rows(const Cloud& cloud) const;
  const Field& label_by_stems(Cpu& cpu, Cloud& cloud, const std::vector<Index>& rows) const;
  void cut_off_base(const Cloud& cloud, Plant& plant) const;

  const CompleteOptions& options_;
  std::vector<Ignored> ignored_;
  std::vector<StemLine> stems_;
  Field stem_labels_;
};

}  // namespace mrc::cli
