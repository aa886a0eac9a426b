#include <CLI/CLI.hpp>
#include <functional>
#include <map>
#include <string>

#include "arguments.hpp"
#include "commands.hpp"
#include "console.hpp"

namespace mrc::cli {
namespace {

constexpr const char* prior_help = "plant (default), carton, or a file made by 'mrc train'";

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
  app.callback([&action, &app, options] {
    options->as_given = options_as_given(app);
    options->reading.threads = options->threads;
    action = [options] { return run(*options); };
  });
  const std::string group = "Common options";
  add_choice<Device>(app, "--device", options->device,
                     {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"cuda", Device::cuda}},
                     "Where to compute (default: auto)")
      ->group(group);
  app.add_option("--threads", options->threads, "CPU threads (default: one per core that it may use)")
      ->check(CLI::Range(0, 1024))
      ->group(group);
  app.add_option("--seed", options->seed, "Random seed (default: 0)")->group(group);
  add_choice<Axis>(app, "--up", options->up, {{"x", Axis::x}, {"y", Axis::y}, {"z", Axis::z}},
                   "The clouds' up axis (default: z)")
      ->group(group);
  app.add_flag("-q,--quiet", options->quiet, "Print only results, warnings and errors")->group(group);
  app.add_flag("--overwrite", options->overwrite, "Replace files that mrc did not write, and priors; never an input")
      ->group(group);
  app.add_flag("--recursive", options->recursive, "Search the subfolders of folders too")->group(group);
  app.add_option("--columns", options->reading.columns, "Name all the columns of text, NPY or .bin, as in id,x,y,z")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->group(group);
  app.add_flag("--depth-image", options->reading.depth_image, "An NPY array of height x width x 3 is one scan")
      ->group(group);
  return {app, *options};
}

void add_plot_options(CLI::App& app, CompleteOptions& o) {
  const std::string group = "Plots, ground and pots";
  auto* by = app.add_option("--by", o.plants.by, "Complete each plant that this field labels")->group(group);
  app.add_option("--unlabelled", o.plants.unlabelled, "The labels that mean no plant (default: 0 and below)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->needs(by)
      ->group(group);
  app.add_option("--stems", o.stems, "Split a plot by the stem positions in this file")->excludes(by)->group(group);
  app.add_option("--ignore", o.ignored, "FIELD=VALUE,...: pass these points through, as in classification=2")
      ->allow_extra_args(false)
      ->group(group);
  app.add_option("--ignore-below", o.plants.ignore_below, "Pass through the points below this height")->group(group);
  app.add_option("--ignore-lowest", o.plants.ignore_lowest,
                 "Pass through this much of each plant's height, as for a pot")
      ->check(CLI::Range(0.0, 1e12).description(""))
      ->group(group);
}

void add_complete(CLI::App& parent, Action& action) {
  auto [app, o] = add_command<CompleteOptions>(parent, action, "complete", "Complete partial scans");
  app.add_option("scans", o.scans, "Scans, or folders of them")->required();
  app.add_option("-o,--output", o.output, "A file for one scan, or a folder")->required();
  app.add_option("--prior", o.prior, prior_help);
  add_choice<Preset>(app, "--preset", o.preset,
                     {{"fast", Preset::fast}, {"default", Preset::standard}, {"best", Preset::best}},
                     "How long to search");
  app.add_option("--report", o.report, "Write each plant's status and traits to this .csv or .json");
  app.add_option_function<std::string>(
         "--preview", [&o = o](const std::string& path) { o.preview = path; },
         "Draw one completion as .png, or a batch as .html")
      ->expected(0, 1);
  app.add_flag("--normals", o.normals, "Estimate normals");
  app.add_flag("--source-rows", o.source_rows, "Add a field with each measured point's row in the scan");
  app.add_option("--min-confidence", o.min_confidence,
                 "Leave out points less likely than this to be right (default: the prior chooses)");
  app.add_option("--points", o.added_points, "Add this many points (default: as dense as the scan)")
      ->check(at_least(0));
  app.add_option("--sensor", o.sensor, "X,Y,Z of the sensor; nothing is added where it saw empty space")
      ->delimiter(',')
      ->expected(3)
      ->allow_extra_args(false);
  app.add_flag("--force", o.force, "Complete scans that are not of the prior's kind");
  app.add_flag("--keep-strays", o.keep_strays, "Take far stray points as part of the shape");
  app.add_option("--variants", o.variants, "Write this many different completions of each scan")
      ->check(CLI::Range(1, 1000));
  app.add_option("--jitter", o.jitter, "Add noise of this size to the latent");
  app.add_option("--steps", o.steps, "Inversion steps; with the paper's model, in each of four stages")
      ->check(at_least(0));
  app.add_option("--views", o.views, "Compact model: headings whose answers are compared");
  app.add_option("--candidates", o.candidates, "Paper's model: latents to try before the first step");
  app.add_flag("--single-resolution", o.single_resolution, "Paper's model: invert as ShapeInversion does");
  app.add_flag("--generated-only", o.generated_only, "Write the generator's whole cloud, without the scan");
  add_plot_options(app, o);
  app.add_flag("--skip-existing", o.skip_existing, "Keep outputs that are newer than their scans")->group("Batches");
  app.add_option("--shard", o.shard, "I/N: do every Nth scan, from the Ith on")
      ->delimiter('/')
      ->type_name("I/N")
      ->group("Batches");
}

struct NamedSetting {
  const char *group, *flag, *help;
};

constexpr const char *both_models = "Either model", *compact_model = "The compact model",
                     *paper_model = "The paper's model",
                     *sparse_model = "The sparse model, which the compact one guides";
constexpr NamedSetting training_settings[] = {
    {both_models, "--batch", "Clouds in a step (compact: 8; paper: 16)"},
    {both_models, "--rate", "The learning rate (compact: 0.003; paper: 0.0001)"},
    {both_models, "--resolutions", "Resolutions in the loss, 1 to 3 (3)"},
    {compact_model, "--width", "Features of a token (96)"},
    {compact_model, "--heads", "Heads of attention (3)"},
    {compact_model, "--encoder-blocks", "Attention blocks in the encoder (2)"},
    {compact_model, "--decoder-blocks", "Attention blocks in the decoder (3)"},
    {compact_model, "--scan-points", "Points of a scan that the encoder sees (512)"},
    {compact_model, "--patches", "Patches that it reads them as (64)"},
    {compact_model, "--leaves", "Points at the end of each twig of the decoder (5)"},
    {compact_model, "--stretch", "Stretch clouds at random by up to this share (0.15)"},
    {compact_model, "--bend", "Bend and twist them; 0.15 suits plants (0)"},
    {compact_model, "--all-round", "The share of scans taken from every side (0.08)"},
    {compact_model, "--occluded", "The share of scans with a part hidden (0.65)"},
    {compact_model, "--sparse", "The share of scans with few points (0.3)"},
    {compact_model, "--face-on", "The share of scans taken squarely along one of the shape's own axes (0)"},
    {compact_model, "--noise", "The most noise, in diagonals (0.004)"},
    {compact_model, "--discriminators", "Discriminators, 0 to 3 (0)"},
    {compact_model, "--adversarial-weight", "Their weight in the loss (0.002)"},
    {compact_model, "--normal-weight", "The weight of the normal regulariser (0)"},
    {compact_model, "--curvature-weight", "The weight of the curvature regulariser (0)"},
    {compact_model, "--threshold", "The least confidence of a point that is added by default (0.5)"},
    {sparse_model, "--sparse-guide-share", "The share of the run that trains the compact model first (0.6)"},
    {sparse_model, "--sparse-batch", "Clouds in a step (4)"},
    {sparse_model, "--sparse-rate", "The learning rate (0.004)"},
    {sparse_model, "--sparse-cell", "The finest cells, in diagonals of the scan's box (0.005)"},
    {sparse_model, "--sparse-widths", "Features at each level, coarsest first (64,64,64,48,32,32)"},
    {sparse_model, "--sparse-encoder-blocks", "Blocks at each level of the encoder (1,1,1,1,1,1)"},
    {sparse_model, "--sparse-decoder-blocks", "Blocks at each level of the decoder (2,2,2,3,3,2)"},
    {sparse_model, "--sparse-threshold", "The least confidence of a point that continues a surface (0.7)"},
    {sparse_model, "--sparse-far-threshold", "The least chance that a point in a wide gap is near the shape (0.8)"},
    {paper_model, "--critic-steps", "Critic steps for each generator step (5)"},
    {paper_model, "--widths", "The generator's levels (96,256,256,256,128,128,128)"},
    {paper_model, "--degrees", "Children of each node at those levels (1,2,2,2,2,2,64)"},
    {paper_model, "--support", "How much a convolution's hidden layer widens (10)"},
    {paper_model, "--point-widths", "A discriminator's layers on each point (64,128,256,256,512)"},
    {paper_model, "--head-widths", "Its layers after the maximum (128,64)"},
};

void add_train(CLI::App& parent, Action& action) {
  auto [app, o] = add_command<TrainOptions>(parent, action, "train", "Train a prior on complete clouds");
  app.add_option("data", o.data, "Clouds, .npy stacks of clouds, or folders of them")->required();
  app.add_option("-o,--output", o.output, "The prior to write (.safetensors)")->required();
  app.add_option("--model", o.model, "The networks: sparse (default), compact or paper");
  app.add_option("--from", o.from, "Start from this prior: plant, carton or a file");
  app.add_option("--minutes", o.minutes, "Stop after this long (default: 10, unless --steps is given)")
      ->check(CLI::Range(0.0, 1e6).description(""));
  app.add_option("--steps", o.steps, "Stop at this many steps in all")->check(at_least(0));
  app.add_flag("--resume", o.resume, "Continue from the checkpoint beside the output, if there is one")
      ->excludes("--overwrite");
  app.add_option("--checkpoint-seconds", o.checkpoint_seconds, "Time between checkpoints (default: 60)")
      ->check(CLI::Range(0.0, 1e9).description(""));
  auto* aligned = app.add_flag("--aligned", o.aligned, "The clouds share a frame, and scans will be in it too");
  app.add_flag("--no-centre", o.no_centre, "Keep the clouds' positions");
  app.add_flag("--no-scale", o.no_scale, "Keep the clouds' relative sizes");
  add_choice<Rotation>(app, "--rotate", o.rotation,
                       {{"none", Rotation::none}, {"heading", Rotation::heading}, {"all", Rotation::all}},
                       "Turn clouds at random: about the up axis (default), or about all three")
      ->excludes(aligned);
  for (const auto& [group, flag, help] : training_settings) {
    const auto keep = [&settings = o.settings, flag = flag](const std::vector<double>& values) {
      settings[flag] = values;
    };
    app.add_option_function<std::vector<double>>(flag, keep, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("N")
        ->group(group);
  }
}

void add_eval(CLI::App& parent, Action& action) {
  auto [app, o] = add_command<EvalOptions>(parent, action, "eval", "Score clouds against the truth");
  app.add_option("output", o.output, "A cloud, or a folder of them")->required();
  app.add_option("truth", o.truth, "The true cloud, or a folder with the same names")->required();
  app.add_option("--threshold", o.threshold, "The distance for F1 (default: 0.03)")
      ->check(CLI::Range(1e-300, 1e300).description(""));
  app.add_flag("--raw-units", o.raw_units, "Measure in the files' units, not in diagonals of the truth's box");
  auto* quality = app.add_flag("--quality", o.quality, "Print the quality tables' columns, before and after completion")
                      ->excludes("--threshold", "--raw-units");
  app.add_flag("--dense", o.dense, "Those for dense scans, at the scale of a leaf")->needs(quality);
  app.add_option("--scans", o.scans, "The folder of scans (default: the outputs' measured points)")->needs(quality);
  app.add_flag("--json", o.json, "Print JSON");
}

void add_info(CLI::App& parent, Action& action) {
  auto [app, o] = add_command<InfoOptions>(parent, action, "info", "Describe a cloud or a prior");
  app.add_option("file", o.file, "A cloud, a prior or a checkpoint")->required();
  app.add_flag("--json", o.json, "Print JSON");
}

void add_synth(CLI::App& parent, Action& action) {
  auto [app, o] = add_command<SynthOptions>(parent, action, "synth", "Generate shapes, or scan clouds virtually");
  app.add_option("shape", o.shape, "What to make")
      ->required()
      ->check(CLI::IsMember({"plant", "carton", "furniture", "scan"}));
  app.add_option("clouds", o.clouds, "For 'scan': complete clouds, or folders of them");
  app.add_option("-o,--output", o.output, "The folder to write to")->required();
  app.add_option("--count", o.count, "Shapes, or scans of each cloud (default: 1)")->check(at_least(1));
  app.add_option("--points", o.points, "Points in a shape (default: 2048)")
      ->check(CLI::Range(fewest_points, Size{100'000}));
  add_choice<PlantForm>(app, "--form", o.form,
                        {{"grass", PlantForm::grass},
                         {"rosette", PlantForm::rosette},
                         {"seedling", PlantForm::seedling},
                         {"compound", PlantForm::compound},
                         {"cereal", PlantForm::cereal}},
                        "The kind of plant (default: any but cereal)");
  app.add_flag("--scans", o.scans, "Write pairs: the shapes to truth/ and their scans to scan/");
  app.add_option("--occluded", o.degradation.occluded, "The share of scans with a part hidden (default: 0.5)")
      ->check(CLI::Range(0.0, 1.0));
  app.add_option("--sparse", o.degradation.sparse, "The share of scans with few points (default: 0)")
      ->check(CLI::Range(0.0, 1.0));
  app.add_option("--noise", o.degradation.noise, "The most noise, in diagonals (default: 0.002)")
      ->check(CLI::Range(0.0, 1.0));
}

void add_draw_options(CLI::App& app, DrawOptions& o, Size fewest) {
  app.add_option("-o,--output", o.output, "The folder to write to")->required();
  app.add_option("--prior", o.prior, prior_help);
  app.add_option("--count", o.count, "Shapes (default: 8)")->check(at_least(fewest));
}

void add_sample(CLI::App& parent, Action& action) {
  auto [app, o] = add_command<DrawOptions>(parent, action, "sample", "Draw random shapes from a prior");
  add_draw_options(app, o, 1);
}

void add_morph(CLI::App& parent, Action& action) {
  auto [app, o] = add_command<DrawOptions>(parent, action, "morph", "Blend the shapes that a prior fits to two clouds");
  app.add_option("clouds", o.ends, "The first cloud and the last")->required()->expected(2);
  add_draw_options(app, o, 2);
}

ExitCode parse_and_run(int argc, char** argv) {
  CLI::App app("mrc completes partial 3D scans of plants and objects.", "mrc");
  app.set_version_flag("--version", "mrc " + std::string(version));
  app.require_subcommand(1);
  Action action;
  for (const auto add : {add_complete, add_train, add_eval, add_info, add_synth, add_sample, add_morph})
    add(app, action);
  try {
    parse_strictly(app, std::span(argv, argc).subspan(1));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? done : wrong_usage;
  }
  return action();
}

}  // namespace
}  // namespace mrc::cli

// NOLINTNEXTLINE(bugprone-exception-escape): std::format checks the handler's format as it compiles.
int main(int argc, char** argv) {
  using namespace mrc::cli;
  // A closed pipe and a file that outgrows its limit are then failed writes like any other.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  try {
    const ExitCode code = parse_and_run(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw mrc::Error("the result cannot be written to standard output");
    return code;
  } catch (const std::exception& error) {
    print_error(message_of(error));
    return dynamic_cast<const UsageError*>(&error) != nullptr ? wrong_usage : input_failed;
  }
}
