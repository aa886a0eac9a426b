#include <iomanip>

#include "console.hpp"
#include "engine.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/io/cloud_file.hpp"
#include "paths.hpp"
#include "recipe.hpp"
#include "training_log.hpp"

namespace mrc::cli {
namespace {

constexpr double default_minutes = 10;

TrainingJob plan_training(const TrainOptions& options) {
  if (options.output.extension() != ".safetensors")
    throw UsageError(options.output.string() + ": a prior's name must end in .safetensors");
  TrainingJob job;
  job.run.checkpoint = fs::path(options.output).replace_extension(".checkpoint.safetensors");
  job.run.seconds_between_checkpoints = options.checkpoint_seconds;
  job.run.steps = options.steps.value_or(TrainingRun::unlimited);
  if (options.minutes || !options.steps) job.run.seconds = 60 * options.minutes.value_or(default_minutes);

  const bool has_checkpoint = fs::exists(job.run.checkpoint);
  if (options.resume && has_checkpoint) {
    job.resumed = load_checkpoint(job.run.checkpoint);
  } else if (has_checkpoint && !options.overwrite) {
    throw UsageError(job.run.checkpoint.string() + " exists: continue with --resume, or start afresh with --overwrite");
  } else if (fs::exists(options.output) && !options.overwrite) {
    throw UsageError(options.output.string() +
                     " exists and has no checkpoint: choose another name, or use --overwrite");
  }
  if (job.resumed) {
    job.recipe = job.resumed->prior.recipe;
  } else if (!options.from.empty()) {
    Outputs outputs;
    outputs.protect(find_prior(options.from), "the prior to start from");
    for (const fs::path& path : {options.output, job.run.checkpoint}) outputs.claim(path, "the output");
    job.recipe = job.adapted.emplace(load_prior(find_prior(options.from))).recipe;
    // A trained prior needs a gentler rate than it had, or it forgets.
    if (auto* compact = std::get_if<CompactRecipe>(&job.recipe)) compact->training.rate = CompactTraining{}.rate / 4;
  } else if (options.model == "paper") {
    job.recipe = PaperRecipe{};
  }
  job.recipe = with_options(job.recipe, options);
  if (job.resumed && job.recipe != job.resumed->prior.recipe) {
    throw UsageError(job.run.checkpoint.string() + " has other settings than these; 'mrc info' shows them");
  }
  return job;
}

void add_file(Cpu& cpu, const fs::path& path, Dataset& data) {
  const std::vector<Cloud> clouds = read_clouds(path);
  Size dropped = 0;
  for (const Cloud& cloud : clouds) {
    dropped += cloud.dropped;
    const std::string which = clouds.size() == 1 ? "" : detail::join(", cloud ", &cloud - clouds.data());
    about_file(path.string() + which, [&] { data.add(cpu, cloud.points); });
  }
  if (dropped > 0) print_warning(detail::join(path.string(), ": left out ", dropped, " non-finite points"));
}

Dataset read_dataset(const TrainOptions& options, const Recipe& recipe) {
  constexpr Size compact_truth_points = 2048;
  const Size generated = std::visit([](const auto& each) { return each.model.points(); }, recipe);
  const bool compact = std::holds_alternative<CompactRecipe>(recipe);
  Dataset data(compact ? std::max(generated, compact_truth_points) : generated, options.up);
  Cpu cpu(options.threads);
  for (const fs::path& source : options.data) {
    data.begin_source();
    for (const fs::path& path : list_clouds({source})) add_file(cpu, path, data);
  }
  return data;
}

std::string describe(const TrainingProgress& progress) {
  std::string line = detail::join("step ", progress.steps);
  for (const auto& [name, value] : progress.losses.entries)
    line += detail::join("  ", name, ' ', std::fixed, std::setprecision(3), value);
  return line + "  " + clock_time(progress.seconds_left) + " left";
}

}  // namespace

ExitCode run(const TrainOptions& options) {
  TrainingJob job = plan_training(options);
  const fs::path checkpoint = job.run.checkpoint;
  const Size first_step = job.resumed ? job.resumed->prior.steps : 0;
  TrainingLog log(fs::path(options.output).replace_extension(".training"), first_step);
  const std::unique_ptr<Engine> engine = open_engine(options);
  const Dataset data = read_dataset(options, job.recipe);
  prepare_to_write(options.output);

  Console console(options.quiet);
  console.note(detail::join("training on ", data.size(), " clouds from step ", first_step));
  catch_interrupts();
  TrainingProgress last;
  try {
    const Prior prior = engine->train(data, std::move(job), [&](const TrainingProgress& progress) {
      console.progress(describe(last = progress));
      log.record(progress);
      if (progress.saved) log.write(*engine, *progress.saved, data, false);
      return !interrupted();
    });
    log.write(*engine, prior, data, true);
    if (interrupted())
      throw FileError(checkpoint, detail::join("interrupted at step ", prior.steps, "; continue with --resume"));
    save_prior(options.output, prior.is_compact() ? engine->calibrated(prior, data) : prior);
    if (last.steps > 0) console.note(describe(last));
    console.note(detail::join(options.output.string(), ": ", prior.steps, " steps"));
  } catch (const Diverged& error) {
    const std::string kept =
        fs::exists(checkpoint) ? "the last good checkpoint is " + checkpoint.string() : "no checkpoint was reached";
    throw Error(detail::join(error.what(), "; ", kept, "; try a lower --rate"));
  }
  return done;
}

}  // namespace mrc::cli
