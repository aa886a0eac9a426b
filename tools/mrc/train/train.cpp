#include "inputs.hpp"
#include "mrc/cpu/cpu.hpp"
#include "train/recipe.hpp"
#include "train/training_log.hpp"

namespace mrc::cli {
namespace {

constexpr double default_minutes = 10;

/// Before the options change the recipe.
TrainingOptions starting_point(const TrainOptions& options, const TrainingRun& run, Outputs& outputs) {
  const fs::path& checkpoint = run.checkpoint;
  if (options.resume && fs::exists(checkpoint)) return TrainingOptions::resuming(load_checkpoint(checkpoint), run);
  if (fs::exists(checkpoint) && !options.overwrite)
    throw UsageError(checkpoint.string() + " exists: continue with --resume, or start afresh with --overwrite");
  if (fs::exists(options.output) && !options.overwrite)
    throw UsageError(options.output.string() +
                     " exists and has no checkpoint: choose another name, or use --overwrite");
  if (!options.from.empty()) {
    outputs.protect(find_prior(options.from), "the prior to start from");
    return TrainingOptions::adapting(load_prior(find_prior(options.from)), run);
  }
  return {.recipe = default_recipes().at(options.model.value_or("sparse")), .run = run, .sparse = SparseRecipe{}};
}

TrainingOptions plan_training(const TrainOptions& options, Outputs& outputs) {
  if (options.output.extension() != ".safetensors")
    throw UsageError(options.output.string() + ": a prior's name must end in .safetensors");
  const std::map<std::string, Recipe> recipes = default_recipes();
  if (options.model && !recipes.contains(*options.model))
    throw UsageError(std::format("--model is one of {:n}", recipes | std::views::keys));
  const fs::path checkpoint = fs::path(options.output).replace_extension(".checkpoint.safetensors");
  TrainingRun run{.checkpoint = checkpoint, .seconds_between_checkpoints = options.checkpoint_seconds};
  if (options.steps) run.steps = *options.steps;
  if (options.minutes) run.seconds = 60 * *options.minutes;
  TrainingOptions plan = starting_point(options, run, outputs);
  if (!plan.run.has_limit()) plan.run.seconds = 60 * default_minutes;
  for (const fs::path& path : {options.output, checkpoint}) outputs.reserve(path, "the output");

  const Recipe wanted = with_options(plan.recipe, options);
  const std::optional<SparseRecipe> sparse = with_options(plan.sparse, options);
  if (std::holds_alternative<Checkpoint>(plan.start) && (wanted != plan.recipe || sparse != plan.sparse))
    throw UsageError(checkpoint.string() + " has other settings than these; 'mrc info' shows them");
  plan.recipe = wanted;
  plan.sparse = sparse;
  return plan;
}

void add_file(Cpu& cpu, const fs::path& path, const ReadSettings& reading, Dataset& data) {
  const std::vector<Cloud> clouds = read_clouds(path, {}, reading);
  Size dropped = 0;
  for (const auto [number, cloud] : std::views::enumerate(clouds)) {
    dropped += cloud.dropped;
    const std::string which = clouds.size() == 1 ? "" : std::format(", cloud {}", number);
    about_file(path.string() + which, [&] { data.add(cpu, measured_points(cloud)); });
  }
  if (dropped > 0) print_warning(std::format("{}: left out {} non-finite points", path.string(), dropped));
}

Dataset read_dataset(const TrainOptions& options, const std::vector<std::vector<Input>>& sources,
                     const TrainingOptions& plan) {
  Dataset data = plan.dataset(options.up);
  Cpu cpu(options.threads);
  for (const std::vector<Input>& source : sources) {
    data.begin_source();
    for (const Input& file : source) add_file(cpu, file.path, options.reading, data);
  }
  return data;
}

std::string describe(const TrainingProgress& progress) {
  std::string line = std::format("step {}", progress.steps);
  for (const auto& [name, value] : progress.losses.entries) line += std::format("  {} {:.3f}", name, value);
  return line + "  " + clock_time(progress.seconds_left) + " left";
}

}  // namespace

ExitCode run(const TrainOptions& options) {
  Outputs outputs(options);
  std::vector<std::vector<Input>> sources;
  sources.reserve(options.data.size());
  for (const fs::path& source : options.data) sources.push_back(CloudLister(options)({source}));
  for (const Input& file : sources | std::views::join) outputs.protect(file.path, "an input");
  TrainingOptions plan = plan_training(options, outputs);
  const fs::path checkpoint = plan.run.checkpoint;
  const auto* resumed = std::get_if<Checkpoint>(&plan.start);
  const Size first_step = resumed != nullptr ? resumed->prior.steps : 0;
  TrainingLog log(fs::path(options.output).replace_extension(training_log_extension), first_step, outputs);
  const std::unique_ptr<Engine> engine = open_engine(options.device, options.threads);
  const Dataset data = read_dataset(options, sources, plan);
  prepare_to_write(options.output);

  Console console(options.quiet);
  console.note(std::format("training on {} clouds from step {}", data.size(), first_step));
  catch_interrupts();
  TrainingProgress last;
  try {
    const Prior prior = train(*engine, data, std::move(plan), [&](const TrainingProgress& progress) {
      last = progress;
      console.progress(describe(progress));
      log.record(progress);
      if (progress.saved) log.write(*engine, *progress.saved, data, false);
      return !interrupted;
    });
    log.write(*engine, prior, data, true);
    if (interrupted)
      throw FileError(checkpoint, std::format("interrupted at step {}; continue with --resume", prior.steps));
    save_prior(options.output, prior);
    if (last.steps > 0) console.note(describe(last));
    console.note(std::format("{}: {} steps", options.output.string(), prior.steps));
  } catch (const Diverged& error) {
    const std::string kept =
        fs::exists(checkpoint) ? "the last good checkpoint is " + checkpoint.string() : "no checkpoint was reached";
    throw Error(std::format("{}; {}; try a lower --rate", error.what(), kept));
  }
  return done;
}

}  // namespace mrc::cli
