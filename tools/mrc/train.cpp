#include <iomanip>

#include "console.hpp"
#include "engine.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/io/cloud_file.hpp"
#include "paths.hpp"

namespace mrc::cli {
namespace {

constexpr double default_minutes = 30;

void apply(const TrainOptions& options, ModelSettings& model, TrainingSettings& settings) {
  const auto replace = [](std::vector<Size>& sizes, const std::vector<Size>& given) {
    sizes = given.empty() ? sizes : given;
  };
  replace(model.widths, options.widths);
  replace(model.degrees, options.degrees);
  replace(model.point_widths, options.point_widths);
  replace(model.head_widths, options.head_widths);
  model.support = options.support.value_or(model.support);
  model.resolutions = options.resolutions.value_or(model.resolutions);
  settings.batch = options.batch.value_or(settings.batch);
  settings.critic_steps = options.critic_steps.value_or(settings.critic_steps);
  settings.rate = options.rate.value_or(settings.rate);
  settings.seed = options.seed.value_or(settings.seed);
  settings.rotation = options.rotation.value_or(settings.rotation);
  settings.centre = settings.centre && !options.no_centre;
  settings.scale = settings.scale && !options.no_scale;
  if (options.aligned) settings.align();
  try {
    model.check();
    settings.check();
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
}

TrainingJob plan(const TrainOptions& options) {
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
    job.model = job.resumed->prior.model;
    job.settings = job.resumed->prior.training;
  } else if (has_checkpoint && !options.overwrite) {
    throw UsageError(job.run.checkpoint.string() + " exists: continue with --resume, or start afresh with --overwrite");
  } else if (fs::exists(options.output) && !options.overwrite) {
    throw UsageError(options.output.string() +
                     " exists and has no checkpoint: choose another name, or use --overwrite");
  }
  apply(options, job.model, job.settings);
  if (job.resumed && (job.model != job.resumed->prior.model || job.settings != job.resumed->prior.training)) {
    throw UsageError(job.run.checkpoint.string() + " has other settings than these; 'mrc info' shows them");
  }
  return job;
}

Dataset read_dataset(const TrainOptions& options, Size points) {
  Cpu cpu(options.threads);
  Dataset data(points, options.up);
  for (const fs::path& path : list_clouds(options.data)) {
    const std::vector<Cloud> clouds = read_clouds(path);
    Size dropped = 0;
    for (const Cloud& cloud : clouds) {
      dropped += cloud.dropped;
      try {
        data.add(cpu, cloud.points);
      } catch (const Error& error) {
        throw FileError(path, clouds.size() == 1 ? error.what()
                                                 : detail::join("cloud ", &cloud - clouds.data(), ": ", error.what()));
      }
    }
    if (dropped > 0) print_warning(detail::join(path.string(), ": left out ", dropped, " non-finite points"));
  }
  return data;
}

std::string describe(const TrainingProgress& progress) {
  const TrainingLosses& losses = progress.losses;
  return detail::join(std::fixed, std::setprecision(3), "step ", progress.steps, "  distance ", losses.distance,
                      "  penalty ", losses.penalty, "  generator ", losses.adversarial, "  patches ",
                      losses.patch_variance, "  ", clock_time(progress.seconds_left), " left");
}

}  // namespace

ExitCode run(const TrainOptions& options) {
  TrainingJob job = plan(options);
  const fs::path checkpoint = job.run.checkpoint;
  const std::unique_ptr<Engine> engine = open_engine(options.device, options.threads);
  const Dataset data = read_dataset(options, job.model.points());
  prepare_to_write(options.output);

  Console console(options.quiet);
  console.note(
      detail::join("training on ", data.size(), " clouds from step ", job.resumed ? job.resumed->prior.steps : 0));
  catch_interrupts();
  TrainingProgress last;
  try {
    const Prior prior = engine->train(data, std::move(job), [&](const TrainingProgress& progress) {
      console.progress(describe(last = progress));
      return !interrupted();
    });
    if (interrupted())
      throw FileError(checkpoint, detail::join("interrupted at step ", prior.steps, "; continue with --resume"));
    save_prior(options.output, prior);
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
