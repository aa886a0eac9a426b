#include <atomic>
#include <deque>
#include <future>

#include "console.hpp"
#include "mrc/prior/prior_file.hpp"
#include "paths.hpp"
#include "tally.hpp"

namespace mrc::cli {
namespace {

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
  settings.ignore_strays = !options.keep_strays;
  settings.refuse_foreign = !options.force;
  if (options.steps) settings.paper.stages = schedule(*options.steps);
  if (options.single_resolution) settings.paper.use_single_resolution();
  settings.paper.candidates = options.candidates.value_or(settings.paper.candidates);
  as_usage([&] { settings.check(); });
  return settings;
}

/// How many scans to work on at once: one for each thread, unless that would take much memory.
int count_workers(const CompleteOptions& options, const Prior& prior, const std::vector<Job>& jobs, int threads) {
  if (!prior.is_compact() || options.device == Device::cuda) return 1;
  constexpr std::uintmax_t bytes_at_once = 1 << 29;
  std::uintmax_t largest = 1;
  for (const Job& job : jobs) {
    const int packing = detail::lower_case(job.scan.extension().string()) == ".laz" ? 8 : 1;
    if (fs::is_regular_file(job.scan)) largest = std::max(largest, packing * fs::file_size(job.scan));
  }
  return static_cast<int>(std::clamp<std::uintmax_t>(bytes_at_once / largest, 1, threads));
}

std::vector<Task> tasks_left(const CompleteOptions& options, const Batch& batch, const Report& report) {
  std::vector<Task> tasks;
  Size skipped = 0;
  for (Size job = 0; job < std::ssize(batch.jobs); ++job) {
    if (!batch.jobs[job].in_shard) continue;
    const bool finished = options.skip_existing && batch.jobs[job].is_finished();
    skipped += finished ? 1 : 0;
    if (!finished || options.preview || (!options.report.empty() && !report.has(job)))
      tasks.push_back({job, !finished});
  }
  if (skipped > 0) Console(options.quiet).note(detail::join("skipping ", skipped, " scans whose outputs exist"));
  return tasks;
}

void do_task(ScanWorker& worker, const Job& job, const Task& task, Tally& tally) {
  const auto progress = [&](double share) {
    tally.progress(share);
    return !interrupted();
  };
  ScanResult result;
  try {
    if (interrupted()) throw FileError(job.scan, "interrupted");
    result = about_file(job.scan, [&] { return worker(job, task.write, progress); });
  } catch (const Error& error) {
    return tally.fail(task, error.what());
  } catch (const std::bad_alloc&) {
    return tally.fail(task, job.scan.string() + ": out of memory");
  } catch (const std::exception& error) {
    return tally.fail(task, job.scan.string() + ": " + error.what());
  }
  tally.add(task, std::move(result));
}

}  // namespace

ExitCode run(const CompleteOptions& options) {
  const fs::path prior_path = find_prior(options.prior);
  const Batch batch = plan_batch(options, prior_path);
  const PlantFinder finder(options);
  const Prior prior = load_prior(prior_path);
  const CompletionSettings settings = settings_from(options, prior);
  std::vector<fs::path> scans;
  for (const Job& job : batch.jobs) scans.push_back(job.scan);
  Report report(options.report, scans);
  if (options.skip_existing) report.load();
  const std::vector<Task> tasks = tasks_left(options, batch, report);

  const int threads = thread_count(options.threads);
  const int count = std::min(count_workers(options, prior, batch.jobs, threads), static_cast<int>(tasks.size()));
  std::deque<ScanWorker> workers;
  for (int i = 0; i < count; ++i) {
    std::unique_ptr<Engine> engine = open_engine({.device = options.device, .threads = threads / count, .seed = {}});
    about_file(prior_path, [&] {
      workers.emplace_back(options, batch, finder, prior, settings, std::move(engine), threads / count);
    });
  }
  for (const fs::path& path : {batch.jobs.front().outputs.front(), options.report, batch.picture, batch.page}) {
    if (!path.empty()) prepare_to_write(path);
  }

  Tally tally(options, batch, report, std::ssize(tasks));
  catch_interrupts();
  std::atomic<Size> next = 0;
  std::vector<std::future<void>> running;
  running.reserve(workers.size());
  for (ScanWorker& worker : workers) {
    running.push_back(std::async(std::launch::async, [&] {
      for (Size i = next++; i < std::ssize(tasks); i = next++)
        do_task(worker, batch.jobs[tasks[i].job], tasks[i], tally);
    }));
  }
  for (std::future<void>& each : running) each.get();
  return tally.finish();
}

}  // namespace mrc::cli
