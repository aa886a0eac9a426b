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

inline std::vector<std::string> losses_in_writing(const fs::path& output, const Cloud& cloud) {
  std::vector<std::string> losses;
  if (!keeps_fields(output) && !cloud.fields.empty())
    losses.emplace_back("the output's format cannot hold its fields, such as 'generated'; use .ply to keep them");
  if (loses_crs(output, cloud)) losses.emplace_back("the output's format cannot hold its coordinate reference system");
  for (const Field& field : cloud.fields) {
    if (field.words.empty() || keeps_words(output) || !keeps_fields(output)) continue;
    losses.push_back(
        std::format("the output's format cannot hold the words of {:?}, so they are numbered from 1 as "
                    "they first appear",
                    field.name));
  }
  return losses;
}

inline std::string summary(const ScanResult& result, Size scanned) {
  Size in_plants = 0;
  for (const Table::Row& row : result.plants.rows) in_plants += std::get<Size>(row[result.plants.column("measured")]);
  std::string text = std::format("{} measured points, {} added", scanned, result.cloud.size() - result.measured);
  if (result.plants.rows.size() > 1) text += std::format(" to {} plants", result.plants.rows.size());
  if (in_plants < scanned) text += std::format("; {} are in no plant and pass through", scanned - in_plants);
  return text;
}

/// `progress` takes the share of the scan that is done, and cancels by returning false. Throws mrc::Error.
inline Outcome do_task(Pipeline& pipeline, const Task& task, const Batch& batch, const CompleteOptions& options,
                       int threads, const std::function<bool(double)>& progress) {
  const Job& job = batch.jobs[task.job];
  Clock::time_point began = Clock::now();
  Cloud scan = read_cloud(job.scan, threads);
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
    outcome.warnings.append_range(result.warnings);
    if (!batch.picture.empty())
      write_picture(batch.picture, make_preview(result.cloud.points, result.measured, options.up));
    if (task.write) {
      write_cloud(output, result.cloud);
      outcome.warnings.append_range(losses_in_writing(output, result.cloud));
      outcome.notes.push_back(output.string() + ": " + summary(result, scanned));
    }
    const double seconds = seconds_since(std::exchange(began, Clock::now()));
    for (Row& row : rows_of(result.plants)) {
      row["scan"] = job.scan.string();
      row["output"] = output.string();
      row["seconds"] = figure(seconds / static_cast<double>(result.plants.rows.size()));
      if (!task.write && row["message"] == Cell()) row["message"] = "the output of an earlier run was kept";
      outcome.rows.push_back(std::move(row));
    }
  }
  return outcome;
}

}  // namespace mrc::cli
