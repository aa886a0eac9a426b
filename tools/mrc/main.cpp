#include <CLI/CLI.hpp>
#include <functional>
#include <map>
#include <new>
#include <string>

#include "commands.hpp"
#include "console.hpp"

namespace mrc::cli {
namespace {

using Action = std::function<ExitCode()>;

/// An option that takes one of a few words.
template <class Enum, class Target>
CLI::Option* add_choice(CLI::App& app, const std::string& flag, Target& target,
                        const std::map<std::string, Enum>& choices, const std::string& help) {
  return app
      .add_option_function<std::string>(
          flag, [&target, choices](const std::string& word) { target = choices.at(word); }, help)
      ->check(CLI::IsMember(choices));
}

CLI::Validator at_least(Size least) {
  constexpr Size most = 1'000'000'000;
  return CLI::Range(least, most).description("");
}

/// Adds a subcommand with the common options, and returns it with the options that it will run on.
template <class Options>
std::pair<CLI::App&, Options&> add_command(CLI::App& parent, Action& action, const std::string& name,
                                           const std::string& help) {
  const auto options = std::make_shared<Options>();
  CLI::App& app = *parent.add_subcommand(name, help);
  app.callback([&action, options] { action = [options] { return run(*options); }; });
  const std::string group = "Common options";
  add_choice<Device>(app, "--device", options->device,
                     {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"cuda", Device::cuda}},
                     "Where to compute (default: auto)")
      ->group(group);
  app.add_option("--threads", options->threads, "CPU threads (default: one per core)")
      ->check(CLI::Range(0, 1024))
      ->group(group);
  app.add_option("--seed", options->seed, "Random seed (default: 0)")->group(group);
  add_choice<Axis>(app, "--up", options->up, {{"x", Axis::x}, {"y", Axis::y}, {"z", Axis::z}},
                   "The clouds' up axis (default: z)")
      ->group(group);
  app.add_flag("-q,--quiet", options->quiet, "Print only results, warnings and errors")->group(group);
  return {app, *options};
}

void add_complete(CLI::App& parent, Action& action) {
  auto [app, o] = add_command<CompleteOptions>(parent, action, "complete", "Complete partial scans");
  app.add_option("scans", o.scans, "Scans, or folders of them")->required();
  app.add_option("-o,--output", o.output, "A file for one scan, or a folder")->required();
  app.add_option("--prior", o.prior, "A prior made by 'mrc train'")->required();
  add_choice<Preset>(app, "--preset", o.preset,
                     {{"fast", Preset::fast}, {"default", Preset::standard}, {"best", Preset::best}},
                     "How long to search");
  app.add_option("--report", o.report, "Write a CSV row for each scan");
  app.add_option("--steps", o.steps, "Steps in each of the four stages")->check(at_least(0));
  app.add_option("--candidates", o.candidates, "Latents to try before the first step")->check(at_least(1));
  app.add_flag("--single-resolution", o.single_resolution, "Invert as ShapeInversion does");
  app.add_flag("--generated-only", o.generated_only, "Write the generator's whole cloud, without the scan");
}

void add_train(CLI::App& parent, Action& action) {
  auto [app, o] = add_command<TrainOptions>(parent, action, "train", "Train a prior on complete clouds");
  app.add_option("data", o.data, "Clouds, .npy stacks of clouds, or folders of them")->required();
  app.add_option("-o,--output", o.output, "The prior to write (.safetensors)")->required();
  app.add_option("--model", o.model, "The networks")->check(CLI::IsMember({"paper"}));
  app.add_option("--minutes", o.minutes, "Stop after this long (default: 30, unless --steps is given)")
      ->check(CLI::Range(0.0, 1e6).description(""));
  app.add_option("--steps", o.steps, "Stop at this many generator steps in all")->check(at_least(0));
  auto* resume = app.add_flag("--resume", o.resume, "Continue from the checkpoint beside the output, if there is one");
  app.add_flag("--overwrite", o.overwrite, "Start afresh although the output or its checkpoint exists")
      ->excludes(resume);
  app.add_option("--checkpoint-seconds", o.checkpoint_seconds, "Time between checkpoints (default: 60)")
      ->check(CLI::Range(0.0, 1e9).description(""));
  auto* aligned = app.add_flag("--aligned", o.aligned, "The clouds share a frame, and scans will be in it too");
  app.add_flag("--no-centre", o.no_centre, "Keep the clouds' positions");
  app.add_flag("--no-scale", o.no_scale, "Keep the clouds' relative sizes");
  add_choice<Rotation>(app, "--rotate", o.rotation,
                       {{"none", Rotation::none}, {"heading", Rotation::heading}, {"all", Rotation::all}},
                       "Turn clouds at random: about the up axis (default), or about all three")
      ->excludes(aligned);
  app.add_option("--batch", o.batch, "Clouds in a step (default: 16)");
  app.add_option("--rate", o.rate, "Adam's learning rate (default: 1e-4)");
  app.add_option("--critic-steps", o.critic_steps, "Critic steps for each generator step (default: 5)");
  const auto add_sizes = [&app = app](const char* flag, std::vector<Size>& sizes, const char* help) {
    app.add_option(flag, sizes, help)->delimiter(',')->allow_extra_args(false);
  };
  add_sizes("--widths", o.widths, "The generator's levels (default: 96,256,256,256,128,128,128)");
  add_sizes("--degrees", o.degrees, "Children of each node at those levels (default: 1,2,2,2,2,2,64)");
  app.add_option("--support", o.support, "How much a convolution's hidden layer widens (default: 10)");
  add_sizes("--point-widths", o.point_widths, "A discriminator's layers on each point (default: 64,128,256,256,512)");
  add_sizes("--head-widths", o.head_widths, "Its layers after the maximum (default: 128,64)");
  app.add_option("--resolutions", o.resolutions, "Discriminators, 1 to 3 (default: 3)");
}

void add_eval(CLI::App& parent, Action& action) {
  auto [app, o] = add_command<EvalOptions>(parent, action, "eval", "Score clouds against the truth");
  app.add_option("output", o.output, "A cloud, or a folder of them")->required();
  app.add_option("truth", o.truth, "The true cloud, or a folder with the same names")->required();
  app.add_option("--threshold", o.threshold, "The distance for F1 (default: 0.03)")
      ->check(CLI::Range(1e-300, 1e300).description(""));
  app.add_flag("--raw-units", o.raw_units, "Measure in the files' units, not in diagonals of the truth's box");
  app.add_flag("--json", o.json, "Print JSON");
}

void add_info(CLI::App& parent, Action& action) {
  auto [app, o] = add_command<InfoOptions>(parent, action, "info", "Describe a cloud or a prior");
  app.add_option("file", o.file, "A cloud, a prior or a checkpoint")->required();
  app.add_flag("--json", o.json, "Print JSON");
}

void add_synth(CLI::App& parent, Action& action) {
  auto [app, o] = add_command<SynthOptions>(parent, action, "synth", "Generate shapes");
  app.add_option("shape", o.shape, "What to generate")->required()->check(CLI::IsMember({"carton"}));
  app.add_option("-o,--output", o.output, "The folder to write to")->required();
  app.add_option("--count", o.count, "Shapes (default: 1)")->check(at_least(1));
  app.add_option("--points", o.points, "Points in each (default: 2048)")->check(at_least(fewest_points));
  app.add_flag("--scans", o.scans, "Write the shapes to truth/ and a one-sided scan of each to scan/");
}

int parse_and_run(int argc, char** argv) {
  CLI::App app("mrc completes partial 3D scans of plants and objects.", "mrc");
  app.set_version_flag("--version", "mrc " + std::string(version));
  app.require_subcommand(1);
  Action action;
  for (const auto add : {add_complete, add_train, add_eval, add_info, add_synth}) add(app, action);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? done : wrong_usage;
  }
  return action();
}

}  // namespace
}  // namespace mrc::cli

int main(int argc, char** argv) {
  using namespace mrc::cli;
  try {
    return parse_and_run(argc, argv);
  } catch (const UsageError& error) {
    print_error(error.what());
    return wrong_usage;
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return input_failed;
}
