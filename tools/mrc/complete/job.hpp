#pragma once

// One scan file from reading to writing.

#include "complete/page.hpp"
#include "complete/report.hpp"
#include "console.hpp"
#include "mrc/pipeline/pipeline.hpp"

namespace mrc::cli {

struct Outcome {
  Rows rows = {};
  std::vector<Preview> previews = {};  ///< One for each row, if the batch has a page.
  std::vector<std::string> warnings = {}, notes = {};
};

/// Whether the file holds this cloud's points, as nearly as a format would round them.
inline bool holds_points(const fs::path& path, const Cloud& cloud) try {
  const Cloud stored = read_cloud(path);
  const double rounding =
      std::max(1e-4 * bounds(cloud.points).diagonal(), stored.las ? std::ranges::max(stored.las->scale) : 0);
  return std::ranges::equal(stored.points | std::views::join, cloud.points | std::views::join,
                            [&](double a, double b) { return std::abs(a - b) <= rounding; });
} catch (const FileError&) {
  return false;
}

/// Without the points that are no measurement, which can be many and far away.
inline Preview preview_of(const ScanResult& result, Axis up) {
  const std::vector<Index> rows = measured_rows(result.cloud, true);
  return make_preview(select(result.cloud.points, rows), std::ranges::lower_bound(rows, result.measured) - rows.begin(),
                      up);
}

inline std::string summary(const ScanResult& result, Size scanned) {
  Size in_plants = 0;
  for (const Table::Row& row : result.plants.rows) in_plants += std::get<Size>(row[result.plants.column("measured")]);
  std::string text = std::format("{} points, {} added", scanned, result.cloud.size() - result.measured);
  if (result.plants.rows.size() > 1) text += std::format(" to {} plants", result.plants.rows.size());
  if (in_plants < scanned) text += std::format("; {} are in no plant and pass through", scanned - in_plants);
  return text;
}

/// A skipped job is done again for its rows and previews, which count only if the result is the output that it has.
/// `progress` takes the share of the scan that is done, and cancels by returning false. Throws mrc::Error.
inline Outcome do_job(Pipeline& pipeline, const Job& job, const Batch& batch, const CompleteOptions& options,
                      const ReadSettings& reading, const std::function<bool(double)>& progress) {
  Clock::time_point began = Clock::now();
  Cloud scan = read_cloud(job.scan, reading);
  const Size scanned = scan.size();

  Outcome outcome;
  ScanOptions each;
  each.progress = [&](double share) {
    return progress((static_cast<double>(each.variant) + share) / static_cast<double>(options.variants));
  };
  each.on_plant = [&](const Completion& plant) {
    if (!batch.page.empty()) outcome.previews.push_back(make_preview(plant.points, plant.measured, options.up));
  };
  for (; each.variant < options.variants; ++each.variant) {
    const fs::path& output = job.outputs[each.variant];
    const bool is_last = each.variant + 1 == options.variants;
    const ScanResult result = pipeline.complete(is_last ? std::exchange(scan, {}) : scan, each);
    if (job.skipped && !holds_points(output, result.cloud)) {
      const std::string why = "the output of an earlier run was kept, and this run would not have made it";
      outcome.warnings.push_back(why);
      outcome.previews.resize(outcome.rows.size());
      outcome.previews.emplace_back();
      outcome.rows.push_back(kept_row(job.scan.string(), output.string(), why));
      continue;
    }
    outcome.warnings.append_range(result.warnings);
    if (!job.skipped) {
      write_new_cloud(output, result.cloud);
      if (const std::vector<std::string> lost = losses(output, result.cloud); !lost.empty())
        outcome.warnings.push_back(
            std::format("the output's format cannot hold {:s}", lost | std::views::join_with(std::string_view(", "))));
      outcome.notes.push_back(output.string() + ": " + summary(result, scanned));
    }
    if (!batch.picture.empty()) write_picture(batch.picture, preview_of(result, options.up));
    const std::optional<std::string> written = fingerprint(output);
    const double seconds = seconds_since(std::exchange(began, Clock::now()));
    for (Row& row : rows_of(result.plants)) {
      row["scan"] = job.scan.string();
      row["output"] = output.string();
      row["seconds"] = figure(seconds / static_cast<double>(result.plants.rows.size()));
      if (written) row["output_fingerprint"] = *written;
      if (job.skipped && row["message"] == Cell()) row["message"] = "the output of an earlier run was kept";
      outcome.rows.push_back(std::move(row));
    }
  }
  return outcome;
}

}  // namespace mrc::cli
