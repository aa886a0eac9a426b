#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "mrc/completion/merge.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/engine/engine.hpp"
#include "mrc/pipeline/plant_table.hpp"
#include "mrc/scene/plants.hpp"

namespace mrc {

struct PipelineSettings {
  CompletionSettings completion = {};
  PlantSettings plants = {};
  int threads = 0;              ///< For all but the networks; 0 means one per core.
  bool traits = true;           ///< Otherwise their cells in the table are empty.
  bool normals = false;         ///< Estimate them although the scan has none.
  bool source_rows = false;     ///< Add a field with each measured point's row in its file, from 1.
  bool generated_only = false;  ///< The generator's whole clouds take the scan's place, unless all were refused.
};

struct ScanOptions {
  Size variant = 0;                                      ///< Each is another completion.
  std::function<bool(double)> progress = {};             ///< Hears the share that is done; false cancels.
  std::function<void(const Completion&)> on_plant = {};  ///< Sees each plant alone, in the table's order.
};

struct ScanResult {
  Cloud cloud;        ///< The scan with all its fields, and then the added points.
  Size measured = 0;  ///< How many of its points are the scan's.
  Table plants = {};  ///< A row for each.
  std::vector<std::string> warnings = {};
};

/// Splits a scan into plants, completes and measures each, and puts the added points into the scan.
/// One thread uses it at a time.
class Pipeline {
 public:
  Pipeline(std::unique_ptr<Engine> engine, Prior prior, PipelineSettings settings = {})
      : engine_(std::move(engine)),
        prior_(std::move(prior)),
        settings_(std::move(settings)),
        cpu_(settings_.threads),
        complete_(engine_->completer(prior_, settings_.completion)) {}

  /// Throws mrc::Error if the scan cannot be used or is cancelled. In a plot, a plant that cannot be used is refused.
  ScanResult complete(Cloud scan, const ScanOptions& options = {}) {
    Plants plants = split_plants(cpu_, scan, settings_.plants, up());
    std::vector<PlantRow> rows;
    Additions added;
    std::vector<Point<double>> generated;
    for (const Plant& plant : plants.each) {
      PlantRow row{.name = plant.name, .dropped = scan.dropped, .unmeasured = plants.unmeasured};
      Completion completion = complete_plant(scan, plant, row, options.variant, [&](Size step, Size steps) {
        const double done = static_cast<double>(rows.size()) + static_cast<double>(step) / static_cast<double>(steps);
        return !options.progress || options.progress(done / static_cast<double>(plants.each.size()));
      });
      if (options.on_plant) options.on_plant(completion);
      rows.push_back(std::move(row));
      if (settings_.generated_only) {
        generated.append_range(rows.back().refusal ? completion.points : completion.generated);
      } else {
        gather(added, std::move(completion), plant, plants.labels || !scan.fields.empty());
      }
    }

    ScanResult result{.cloud = {}, .plants = plant_table(rows), .warnings = warnings(rows)};
    if (settings_.generated_only && std::ranges::any_of(rows, [](const PlantRow& row) { return !row.refusal; })) {
      result.cloud = {.points = std::move(generated), .las = scan.las};
    } else {
      result.measured = scan.size();
      result.cloud = assemble(std::move(scan), std::move(plants.labels), std::exchange(added, {}));
    }
    if (settings_.normals || has_normals(result.cloud)) {
      constexpr float far_below = -1000;  // One shape's normals face outwards, and a plot's upwards.
      const Box box = bounds(result.cloud.points);
      const Point<float> behind{0, 0, plants.each.front().name ? far_below : 0};
      add_normals(cpu_, result.cloud, result.measured, Frame{box.centre(), box.diagonal(), up()}.leave(behind));
    }
    return result;
  }

 private:
  Axis up() const { return settings_.completion.up; }

  /// Fills in the plant's row too.
  Completion complete_plant(const Cloud& scan, const Plant& plant, PlantRow& row, Size variant,
                            const InversionCallback& callback) {
    const bool is_whole = std::ssize(plant.rows) == scan.size();
    const std::vector<Point<double>> part = is_whole ? Engine::Scan{} : select(scan.points, plant.rows);
    const std::vector<Point<double>>& own = is_whole ? scan.points : part;
    row.measured = std::ssize(own);
    row.refusal = flaw_of(own);
    if (row.refusal && !plant.name) throw Error(*row.refusal);
    if (!row.refusal && settings_.completion.refuse_foreign && is_line(own))
      row.refusal = "its points lie on one line, or x and y are degrees";
    if (row.refusal) return {Status::refused, own, row.measured, {}, {}, {}};

    Completion completion = complete_(own, callback, variant, plant.floor);
    if (completion.status == Status::cancelled) throw Error("interrupted");
    if (completion.status == Status::refused) row.refusal = "it is not one shape of the kind that this prior knows";
    row.added = std::ssize(completion.confidences);
    row.strays = completion.strays;
    row.fit = completion.fit;
    row.tolerance = completion.tolerance;
    if (settings_.traits) row.traits = estimate_traits(cpu_, prior_, completion, up());
    return completion;
  }

  /// A scan without fields has nothing to take from the nearest point, which saves a search.
  void gather(Additions& all, Completion completion, const Plant& plant, bool needs_nearest) const {
    Cpu cpu(needs_nearest ? settings_.threads : 1);  // Its index is freed at once, which halves a large scan's memory.
    const Additions added = additions_of(cpu, std::move(completion), needs_nearest);
    all.points.append_range(added.points);
    all.confidences.append_range(added.confidences);
    all.sources.append_range(select(plant.rows, added.sources));
  }

  Cloud assemble(Cloud scan, std::optional<Field> labels, const Additions& added) const {
    const Size measured = scan.size();
    if (labels) add_field(scan, std::move(*labels));
    append_additions(scan, added);
    if (!settings_.source_rows) return scan;
    std::vector<std::int32_t> rows;
    for (Index row = 0; std::ssize(rows) < measured; ++row) {
      if (!std::ranges::binary_search(scan.dropped_rows, row)) rows.push_back(row + 1);
    }
    rows.resize(scan.size());
    add_field(scan, {"source_row", std::move(rows)});
    return scan;
  }

  std::vector<std::string> warnings(const std::vector<PlantRow>& rows) const {
    std::vector<std::string> all;
    const Size dropped = rows.front().dropped, unmeasured = rows.front().unmeasured;
    if (unmeasured > 0)
      all.push_back(std::format(
          "{} points are no measurement (no return, no data, withheld, noise or added before), and only pass through",
          unmeasured));
    if (dropped > 0) all.push_back(std::format("left out {} non-finite points", dropped));
    for (const PlantRow& row : rows) {
      const std::string which = row.name ? std::format("plant {:?}: ", *row.name) : "";
      if (row.refusal) {
        const char* hint = row.fit ? " (see --up, --by and --force)" : "";
        all.push_back(std::format("{}refused: {}, so nothing was added{}", which, *row.refusal, hint));
      } else if (row.added < settings_.completion.added_points.value_or(0)) {
        all.push_back(std::format("{}there is room for only {} added points", which, row.added));
      }
    }
    return all;
  }

  std::unique_ptr<Engine> engine_;
  Prior prior_;
  PipelineSettings settings_;
  Cpu cpu_;
  Engine::Complete complete_;
};

}  // namespace mrc
