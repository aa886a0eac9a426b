#pragma once

// What a run of `mrc complete` reads and writes, settled before any work starts.

#include <algorithm>

#include "paths.hpp"

namespace mrc::cli {

struct Job {
  fs::path scan;
  std::vector<fs::path> outputs;  ///< One for each variant.
  bool in_shard = true;

  /// Outputs are written whole or not at all, so one that exists is finished, unless the scan has changed since.
  bool is_finished() const {
    return std::ranges::all_of(outputs, [&](const fs::path& output) {
      std::error_code missing;
      return fs::is_regular_file(output, missing) && fs::last_write_time(output) >= fs::last_write_time(scan, missing);
    });
  }
};

struct Batch {
  std::vector<Job> jobs;  ///< Of every shard.
  fs::path picture, page;
};

/// A job that this run does.
struct Task {
  Size job;
  bool write;  ///< Otherwise its output is finished, and only its rows or previews are wanted.
};

inline fs::path with_suffix(const fs::path& path, const std::string& suffix) {
  return path.parent_path() / (path.stem().string() + suffix + path.extension().string());
}

inline void plan_preview(const CompleteOptions& options, bool to_file, Batch& batch) {
  const fs::path& first = batch.jobs.front().outputs.front();
  const bool one_output = batch.jobs.size() == 1 && options.variants == 1;
  fs::path path = *options.preview;
  if (path.empty() && to_file) path = fs::path(options.output).replace_extension(one_output ? ".png" : ".html");
  if (path.empty()) path = first.parent_path() / "preview.html";
  const auto [shard, shards] = options.shard;
  if (shards > 1) path = with_suffix(path, std::format("-{}of{}", shard, shards));

  const bool is_picture = has_extension(path, ".png");
  if (!is_picture && !has_extension(path, ".html")) throw UsageError(path.string() + ": a preview is .png or .html");
  if (is_picture && !one_output) throw UsageError(path.string() + ": the preview of a batch is .html");
  (is_picture ? batch.picture : batch.page) = path;
}

/// Throws UsageError if one file would replace another.
inline Batch plan_batch(const CompleteOptions& options, const fs::path& prior) {
  const bool one_file = options.scans.size() == 1 && !fs::is_directory(options.scans.front());
  const bool to_file =
      !fs::is_directory(options.output) && (one_file ? options.output.has_extension() : is_cloud_file(options.output));
  if (to_file && !one_file) throw UsageError(options.output.string() + ": several scans need a folder as their output");
  if (to_file) check_cloud_extension(options.output);
  const auto [shard, shards] = options.shard;
  if (shards < 1 || shard < 0 || shard > shards)
    throw UsageError(std::format("--shard I/N needs I from 1 to N, or from 0 to N-1; got {}/{}", shard, shards));

  Batch batch;
  Outputs outputs;
  outputs.protect(prior, "the prior");
  if (!options.stems.empty()) outputs.protect(options.stems, "the stems");
  for (const fs::path& scan : list_clouds(options.scans, options.stems)) {
    outputs.protect(scan, "an input");
    fs::path output = to_file ? options.output : options.output / scan.filename();
    if (!can_write_cloud(output)) output.replace_extension(".ply");
    Job& job = batch.jobs.emplace_back(Job{scan, {}, (std::ssize(batch.jobs) + 1) % shards == shard % shards});
    for (Size variant = 1; variant <= options.variants; ++variant)
      job.outputs.push_back(options.variants == 1 ? output : with_suffix(output, std::format("-{}", variant)));
  }
  if (options.preview) plan_preview(options, to_file, batch);

  for (const Job& job : batch.jobs) {
    for (const fs::path& output : job.outputs) outputs.claim(output, "the output for " + job.scan.string());
  }
  if (!options.report.empty()) outputs.claim(options.report, "the report");
  if (options.preview) outputs.claim(batch.page.empty() ? batch.picture : batch.page, "the preview");
  return batch;
}

}  // namespace mrc::cli
