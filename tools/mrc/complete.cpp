#include <chrono>

#include "console.hpp"
#include "engine.hpp"
#include "mrc/io/cloud_file.hpp"
#include "paths.hpp"
#include "report.hpp"

namespace mrc::cli {
namespace {

/// Pairs each scan with its outputs.
std::vector<ReportRow> plan_outputs(const CompleteOptions& options, const fs::path& prior) {
  const bool one_file = options.scans.size() == 1 && !fs::is_directory(options.scans.front());
  const bool to_file =
      !fs::is_directory(options.output) && (one_file ? options.output.has_extension() : is_cloud_file(options.output));
  if (to_file && !one_file) throw UsageError(options.output.string() + ": several scans need a folder as their output");
  if (to_file) check_cloud_extension(options.output);

  std::vector<ReportRow> rows;
  Outputs outputs;
  outputs.protect(prior, "the prior");
  for (const fs::path& scan : list_clouds(options.scans)) {
    outputs.protect(scan, "an input");
    fs::path output = to_file ? options.output : options.output / scan.filename();
    if (!can_write_cloud(output)) output.replace_extension(".ply");
    for (Size variant = 0; variant < options.variants; ++variant) {
      const std::string name = detail::join(output.stem().string(), '-', variant + 1, output.extension().string());
      rows.push_back({scan, options.variants == 1 ? output : output.parent_path() / name, variant});
    }
  }
  for (const ReportRow& row : rows) outputs.claim(row.output, "the output for " + row.scan.string());
  if (!options.report.empty()) outputs.claim(options.report, "the report");
  return rows;
}

CompletionSettings settings_from(const CompleteOptions& options, const Prior& prior) {
  if (prior.is_compact() ? options.candidates || options.single_resolution : options.views || options.min_confidence) {
    throw UsageError(prior.is_compact() ? "--candidates and --single-resolution need a prior of the paper's model"
                                        : "--views and --min-confidence need a prior of the compact model");
  }
  CompletionSettings settings = CompletionSettings::preset(options.preset);
  settings.up = options.up;
  settings.seed = settings.paper.seed = options.seed.value_or(0);
  settings.added_points = options.added_points;
  if (!options.sensor.empty()) settings.sensor = {options.sensor[0], options.sensor[1], options.sensor[2]};
  settings.jitter = options.jitter;
  settings.min_confidence = options.min_confidence.value_or(settings.min_confidence);
  settings.views = options.views.value_or(settings.views);
  settings.steps = options.steps.value_or(settings.steps);
  settings.refuse_foreign = !options.force;
  if (options.steps) settings.paper.stages = schedule(*options.steps);
  if (options.single_resolution) settings.paper.use_single_resolution();
  settings.paper.candidates = options.candidates.value_or(settings.paper.candidates);
  as_usage([&] { settings.check(); });
  return settings;
}

/// A field's values for a cloud that is about to grow: what an earlier run wrote there, or else `otherwise`.
template <class T>
std::vector<T> carried_over(const Cloud& cloud, const char* name, T otherwise) {
  std::vector<T> values(cloud.size(), otherwise);
  const Field* earlier = cloud.find_field(name);
  for (Size i = 0; earlier != nullptr && i < cloud.size(); ++i) values[i] = static_cast<T>((*earlier)[i]);
  return values;
}

void merge(Cloud& cloud, const Completion& completion) {
  std::vector<std::uint8_t> generated = carried_over<std::uint8_t>(cloud, "generated", 0);
  std::vector<float> confidence = carried_over<float>(cloud, "confidence", 1);
  generated.resize(completion.points.size(), 1);
  confidence.insert(confidence.end(), completion.confidences.begin(), completion.confidences.end());
  const bool floats = std::holds_alternative<float>(detail::coordinate_type(cloud.points));
  for (Size i = completion.measured; i < std::ssize(completion.points); ++i) cloud.append(completion.points[i]);
  if (floats) detail::round_to_float_if_harmless(cloud);  // Some tools read nothing else.
  cloud.set_field("generated", std::move(generated));
  cloud.set_field("confidence", std::move(confidence));
}

void complete_one(const Engine::Complete& complete, const CompleteOptions& options, const InversionCallback& callback,
                  ReportRow& row) {
  const auto began = std::chrono::steady_clock::now();
  Cloud cloud = read_cloud(row.scan);
  const Completion completion = about_file(row.scan, [&] { return complete(cloud.points, callback, row.variant); });
  if (completion.status == Status::cancelled) throw FileError(row.scan, "interrupted");
  row.refused = completion.status == Status::refused;
  row.measured = completion.measured;
  row.dropped = cloud.dropped;
  row.added = std::ssize(completion.points) - completion.measured;
  row.fit = completion.fit;

  const auto warn = [&](const auto&... parts) { print_warning(detail::join(row.scan.string(), ": ", parts...)); };
  if (row.refused)
    warn("refused: it is not one shape of the kind that this prior knows, so nothing was added (see --up and --force)");
  if (row.dropped > 0) warn("left out ", row.dropped, " non-finite points");
  if (!row.refused && row.added < options.added_points.value_or(0))
    warn("there is room for only ", row.added, " added points");
  if (!keeps_fields(row.output) && !cloud.fields.empty())
    warn("the output's format cannot hold its fields; use .ply to keep them");
  if (loses_crs(row.output, cloud)) warn("the output's format cannot hold its coordinate reference system");
  if (options.generated_only && !row.refused) {
    cloud = {.points = completion.generated, .las = cloud.las};
  } else {
    merge(cloud, completion);
  }
  write_cloud(row.output, cloud);
  row.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

}  // namespace

ExitCode run(const CompleteOptions& options) {
  const fs::path prior_path = find_prior(options.prior);
  std::vector<ReportRow> rows = plan_outputs(options, prior_path);
  const std::unique_ptr<Engine> engine = open_engine(options);
  const Prior prior = load_prior(prior_path);
  const Engine::Complete complete =
      about_file(prior_path, [&] { return engine->completer(prior, settings_from(options, prior)); });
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
