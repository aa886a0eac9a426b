#include <atomic>
#include <deque>
#include <future>

#include "complete/tally.hpp"
#include "engine.hpp"

namespace mrc::cli {
namespace {

CompletionSettings completion_settings(const CompleteOptions& options, const ModelTraits& model) {
  if (model.has_encoder && (options.candidates || options.single_resolution))
    throw UsageError("--candidates and --single-resolution need a prior of the paper's model");
  if (!model.has_encoder && (options.views || options.min_confidence))
    throw UsageError("--views and --min-confidence need a prior of the compact model");
  CompletionSettings settings = CompletionSettings::preset(options.preset);
  settings.up = options.up;
  settings.seed = options.seed.value_or(0);
  settings.added_points = options.added_points;
  if (!options.sensor.empty()) settings.sensor = {options.sensor[0], options.sensor[1], options.sensor[2]};
  settings.jitter = options.jitter;
  settings.min_confidence = options.min_confidence;
  settings.views = options.views.value_or(settings.views);
  settings.steps = options.steps.value_or(settings.steps);
  settings.ignore_strays = !options.keep_strays;
  settings.refuse_foreign = !options.force;
  if (options.steps) settings.paper.stages = schedule(*options.steps);
  if (options.single_resolution) settings.paper.use_single_resolution();
  settings.paper.candidates = options.candidates.value_or(settings.paper.candidates);
  settings.check();
  return settings;
}

PlantSettings plant_settings(const CompleteOptions& options) {
  PlantSettings settings = options.plants;
  for (const std::string& rule : options.ignored) {
    const std::size_t equals = rule.find('=');
    if (equals == std::string::npos || equals + 1 == rule.size())
      throw UsageError("--ignore takes FIELD=VALUE, as in classification=2, not " + rule);
    auto values = std::string_view(rule).substr(equals + 1) | std::views::split(',');
    settings.ignore.push_back({rule.substr(0, equals), std::ranges::to<std::vector<std::string>>(values)});
  }
  if (options.stems.empty()) return settings;
  const ReadSettings reading{.labels = Stems::id_fields()};
  const Cloud table =
      options.up == Axis::z ? read_positions(options.stems, reading) : read_cloud(options.stems, reading);
  about_file(options.stems, [&] { settings.stems.emplace(table); });
  return settings;
}

/// How many scans to work on at once: one for each thread, unless that would take much memory.
int count_workers(const CompleteOptions& options, const ModelTraits& model, const std::vector<Job>& jobs, int threads) {
  if (!model.has_encoder || options.device == Device::cuda) return 1;
  constexpr std::uintmax_t bytes_at_once = 1 << 29;
  std::uintmax_t largest = 1;
  for (const Job& job : jobs) {
    const int packing = has_extension(job.scan, ".laz") ? 8 : 1;
    largest = std::max(largest, packing * size_of(job.scan));
  }
  return static_cast<int>(std::clamp<std::uintmax_t>(bytes_at_once / largest, 1, threads));
}

/// Throws UsageError if a file would be replaced that must not be.
void check_outputs(const CompleteOptions& options, const Batch& batch, const fs::path& prior) {
  Outputs outputs(options);
  outputs.protect(prior, "the prior");
  if (!options.stems.empty()) outputs.protect(options.stems, "the stems");
  for (const Job& job : batch.jobs) outputs.protect(job.scan, "an input");
  for (const Job& job : batch.jobs) {
    const std::string what = "the output for " + job.scan.string();
    for (const fs::path& output : job.outputs) {
      if (job.in_shard && !job.skipped) {
        outputs.claim(output, what);
      } else {
        outputs.reserve(output, what);
      }
    }
  }
  if (!batch.picture.empty()) outputs.claim(batch.picture, "the preview", is_own_png);
  if (!batch.page.empty()) outputs.claim(batch.page, "the preview", is_own_page);
  if (options.report.empty()) return;
  // A report that is continued loses no row, so it needs no version.
  outputs.claim(options.report, "the report", options.skip_existing ? is_report<false> : is_report<true>);
  if (is_cloud_file(options.report) && !has_extension(options.report, ".csv") && !has_extension(options.report, ".txt"))
    throw UsageError(options.report.string() + ": a report is .csv or .json");
}

/// The jobs that this run has work on.
std::vector<Size> jobs_left(const CompleteOptions& options, const Batch& batch, const Report& report) {
  std::vector<Size> tasks;
  Size skipped = 0;
  for (const auto [number, job] : std::views::enumerate(batch.jobs)) {
    if (!job.in_shard) continue;
    skipped += job.skipped ? 1 : 0;
    const bool needs_rows = !options.report.empty() && !report.describes(number);
    if (!job.skipped || needs_rows || !batch.page.empty() || !batch.picture.empty()) tasks.push_back(number);
  }
  if (skipped > 0) Console(options.quiet).note(std::format("skipping {} scans whose outputs exist", skipped));
  return tasks;
}

}  // namespace

ExitCode run(const CompleteOptions& options) {
  const fs::path prior_path = find_prior(options.prior);
  const Batch batch = plan_batch(options);
  check_outputs(options, batch, prior_path);
  const Prior prior = load_prior(prior_path);
  const ModelTraits model = model_traits(prior.recipe);
  PipelineSettings settings{.completion = completion_settings(options, model),
                            .plants = plant_settings(options),
                            .traits = !options.report.empty() || !batch.page.empty(),
                            .normals = options.normals,
                            .source_rows = options.source_rows,
                            .generated_only = options.generated_only};
  Report report(options.report, batch.jobs);
  if (options.skip_existing) report.load();
  const std::vector<Size> tasks = jobs_left(options, batch, report);

  const int threads = thread_count(options.threads);
  const int count = std::min(count_workers(options, model, batch.jobs, threads), static_cast<int>(tasks.size()));
  std::deque<Pipeline> pipelines;
  for (int i = 0; i < count; ++i) {
    settings.threads = threads / count;
    std::unique_ptr<Engine> engine = open_engine(options.device, settings.threads);
    about_file(prior_path, [&] { pipelines.emplace_back(std::move(engine), prior, settings); });
  }
  for (const fs::path& path : {batch.jobs.front().outputs.front(), options.report, batch.picture, batch.page}) {
    if (!path.empty()) prepare_to_write(path);
  }

  ReadSettings reading = options.reading;
  reading.threads = settings.threads;
  reading.labels = {settings.plants.by};
  for (const PlantSettings::Ignored& rule : settings.plants.ignore) reading.labels.push_back(rule.field);
  const Row origin{{"version", std::string(version)},
                   {"prior", options.prior.string()},
                   {"options", options.as_given},
                   {"prior_fingerprint", fingerprint(prior_path).value_or("")}};
  Tally tally(options, batch, report, origin, std::ssize(tasks));
  catch_interrupts();
  std::atomic<Size> next = 0;
  const auto work = [&](Pipeline& pipeline) {
    for (Size i = next++; i < std::ssize(tasks); i = next++) {
      tally.attempt(tasks[i], [&](const auto& progress) {
        return do_job(pipeline, batch.jobs[tasks[i]], batch, options, reading, progress);
      });
    }
  };
  std::deque<std::future<void>> running;
  for (Pipeline& pipeline : pipelines) running.push_back(std::async(std::launch::async, work, std::ref(pipeline)));
  for (std::future<void>& each : running) each.get();
  return tally.finish();
}

}  // namespace mrc::cli
