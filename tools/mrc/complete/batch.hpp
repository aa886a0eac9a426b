#pragma once

// What a run of `mrc complete` reads and writes, settled before any work starts.

#include <algorithm>

#include "inputs.hpp"
#include "outputs.hpp"

namespace mrc::cli {

struct Job {
  fs::path scan;
  std::vector<fs::path> outputs;  ///< One for each variant.
  bool in_shard = true;
  bool skipped = false;  ///< Its outputs are finished, and are to be kept.
};

struct Batch {
  std::vector<Job> jobs;  ///< Of every shard.
  fs::path picture, page;
};

inline fs::path with_suffix(const fs::path& path, const std::string& suffix) {
  return path.parent_path() / (path.stem().string() + suffix + path.extension().string());
}

/// Outputs are written whole or not at all, so one that exists is finished, unless the scan has changed since.
inline bool is_finished(const Job& job) {
  return std::ranges::all_of(job.outputs, [&](const fs::path& output) {
    std::error_code missing;
    return size_of(output) > 0 && fs::last_write_time(output, missing) >= fs::last_write_time(job.scan, missing);
  });
}

/// Each scan's name in the output folder. PLY stands in for a format that could not tell the added points.
inline std::vector<fs::path> output_names(const std::vector<Input>& scans) {
  const auto usual = [](fs::path name) {
    return can_write_cloud(name) && keeps_fields(name) ? name : name.replace_extension(".ply");
  };
  std::map<fs::path, Size> uses;
  for (const Input& scan : scans) ++uses[usual(scan.name)];
  std::vector<fs::path> names;
  names.reserve(scans.size());
  for (const auto& [path, name] : scans)
    names.push_back(usual(name) == name || uses[usual(name)] == 1 ? usual(name) : fs::path(name.string() + ".ply"));
  return names;
}

inline void plan_preview(fs::path path, const CompleteOptions& options, bool to_file, Batch& batch) {
  const bool one_output = batch.jobs.size() == 1 && options.variants == 1;
  if (path.empty() && to_file) path = fs::path(options.output).replace_extension(one_output ? ".png" : ".html");
  if (path.empty()) path = options.output / "preview.html";
  const auto [shard, shards] = options.shard;
  if (shards > 1) path = with_suffix(path, std::format("-{}of{}", shard, shards));

  const bool is_picture = has_extension(path, ".png");
  if (!is_picture && !has_extension(path, ".html")) throw UsageError(path.string() + ": a preview is .png or .html");
  if (is_picture && !one_output) throw UsageError(path.string() + ": the preview of a batch is .html");
  (is_picture ? batch.picture : batch.page) = path;
}

inline Batch plan_batch(const CompleteOptions& options) {
  const bool one_file = options.scans.size() == 1 && !is_folder(options.scans.front());
  const bool to_file =
      !fs::is_directory(options.output) && (one_file ? options.output.has_extension() : is_cloud_file(options.output));
  if (to_file && !one_file) throw UsageError(options.output.string() + ": several scans need a folder as their output");
  if (to_file) check_cloud_extension(options.output);
  const auto [shard, shards] = options.shard;
  if (shards < 1 || shard < 0 || shard > shards)
    throw UsageError(std::format("--shard I/N needs I from 1 to N, or from 0 to N-1; got {}/{}", shard, shards));

  const std::vector<Input> scans =
      CloudLister(options, {options.stems, to_file ? fs::path() : options.output})(options.scans);
  Batch batch;
  for (const auto& [scan, name] : std::views::zip(scans, output_names(scans))) {
    const auto job_for = [&](const fs::path& output) {
      Job job{scan.path, {}, (std::ssize(batch.jobs) + 1) % shards == shard % shards};
      for (Size variant = 1; variant <= options.variants; ++variant)
        job.outputs.push_back(options.variants == 1 ? output : with_suffix(output, std::format("-{}", variant)));
      job.skipped = options.skip_existing && is_finished(job);
      return job;
    };
    // A finished output in the scan's own format counts, even if that format has no fields.
    const Job alike = job_for(to_file ? options.output : options.output / scan.name);
    const bool is_settled = to_file || (alike.skipped && can_write_cloud(scan.name));
    batch.jobs.push_back(is_settled ? alike : job_for(options.output / name));
  }
  if (options.preview) plan_preview(*options.preview, options, to_file, batch);
  if (batch.jobs.front().skipped && size_of(batch.picture) > 0) batch.picture.clear();
  return batch;
}

}  // namespace mrc::cli
