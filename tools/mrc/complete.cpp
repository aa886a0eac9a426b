#include <chrono>
#include <map>

#include "console.hpp"
#include "engine.hpp"
#include "mrc/io/cloud_file.hpp"
#include "paths.hpp"
#include "report.hpp"

namespace mrc::cli {
namespace {

/// Pairs each scan with its output, and refuses a plan in which one file would replace another.
std::vector<ReportRow> plan(const CompleteOptions& options) {
  const bool one_file = options.scans.size() == 1 && !fs::is_directory(options.scans.front());
  const bool to_file =
      !fs::is_directory(options.output) && (one_file ? options.output.has_extension() : is_cloud_file(options.output));
  if (to_file && !one_file) throw UsageError(options.output.string() + ": several scans need a folder as their output");
  if (to_file) check_cloud_extension(options.output);

  std::vector<ReportRow> rows;
  std::map<fs::path, std::string> taken{{identity(options.prior), "the prior"}};
  for (const fs::path& scan : list_clouds(options.scans)) {
    rows.push_back({.scan = scan, .output = to_file ? options.output : options.output / scan.filename()});
    taken[identity(scan)] = "an input";
  }
  const auto claim = [&](const fs::path& path, const std::string& owner) {
    const auto [found, fresh] = taken.emplace(identity(path), owner);
    if (!fresh) throw UsageError(path.string() + ": " + owner + " would overwrite " + found->second);
  };
  for (const ReportRow& row : rows) claim(row.output, "the output for " + row.scan.string());
  if (!options.report.empty()) claim(options.report, "the report");
  return rows;
}

CompletionSettings settings_from(const CompleteOptions& options) {
  InversionSettings inversion = InversionSettings::preset(options.preset);
  if (options.steps) inversion.stages = schedule(*options.steps);
  if (options.single_resolution) inversion.use_single_resolution();
  inversion.candidates = options.candidates.value_or(inversion.candidates);
  inversion.seed = options.seed.value_or(0);
  return {inversion, options.up};
}

/// Appends the added points, and flags them. Points that an earlier run flagged stay so.
void merge(Cloud& cloud, const Completion& completion) {
  std::vector<std::uint8_t> generated(completion.points.size(), 1);
  const Field* earlier = cloud.find_field("generated");
  for (Size i = 0; i < cloud.size(); ++i) generated[i] = earlier != nullptr && (*earlier)[i] != 0 ? 1 : 0;
  for (Size i = completion.measured; i < std::ssize(completion.points); ++i) cloud.append(completion.points[i]);
  cloud.set_field("generated", std::move(generated));
}

void complete_one(const Engine::Complete& complete, const CompleteOptions& options, const InversionCallback& callback,
                  ReportRow& row) {
  const auto began = std::chrono::steady_clock::now();
  Cloud cloud = read_cloud(row.scan);
  Completion completion;
  try {
    completion = complete(cloud.points, callback);
  } catch (const Error& error) {
    throw FileError(row.scan, error.what());
  }
  if (completion.cancelled) throw FileError(row.scan, "interrupted");
  if (cloud.dropped > 0)
    print_warning(detail::join(row.scan.string(), ": left out ", cloud.dropped, " non-finite points"));
  if (!keeps_fields(row.output) && !cloud.fields.empty()) {
    print_warning(row.output.string() + ": this format cannot hold the scan's fields; use .ply to keep them");
  }
  row.measured = completion.measured;
  row.dropped = cloud.dropped;
  row.added = std::ssize(completion.points) - completion.measured;
  row.fit = completion.fit;
  if (options.generated_only) {
    cloud = {completion.generated};
  } else {
    merge(cloud, completion);
  }
  write_cloud(row.output, cloud);
  row.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

}  // namespace

ExitCode run(const CompleteOptions& options) {
  std::vector<ReportRow> rows = plan(options);
  const std::unique_ptr<Engine> engine = open_engine(options.device, options.threads);
  const Prior prior = load_prior(options.prior);
  const Engine::Complete complete = engine->completer(prior, settings_from(options));
  prepare_to_write(rows.front().output);
  if (!options.report.empty()) prepare_to_write(options.report);

  Console console(options.quiet);
  catch_interrupts();
  ExitCode code = done;
  for (ReportRow& row : rows) {
    const auto callback = [&](Size step, Size steps) {
      console.progress(
          detail::join("scan ", &row - rows.data() + 1, " of ", rows.size(), ", step ", step, " of ", steps));
      if (step == steps) console.clear();
      return !interrupted();
    };
    try {
      if (interrupted()) throw FileError(row.scan, "interrupted");
      complete_one(complete, options, callback, row);
      console.note(detail::join(row.output.string(), ": ", row.measured, " measured points, ", row.added, " added"));
    } catch (const Error& error) {
      console.clear();
      if (code == done || !interrupted()) print_error(error.what());
      row.error = error.what();
      code = input_failed;
    }
  }
  if (!options.report.empty()) write_report(options.report, rows);
  return code;
}

}  // namespace mrc::cli
