#include "training_log.hpp"

#include <numbers>

#include "console.hpp"
#include "mrc/training/examples.hpp"
#include "paths.hpp"
#include "png.hpp"

namespace mrc::cli {
namespace {

constexpr int sample_columns = 6, sample_side = 240;

/// Scans of clouds that training leaves out, the model's whole answer to each, guesses included, and the truth.
std::vector<Panel> compact_samples(Engine& engine, Prior prior, const Dataset& data, Random& random) {
  prior.data.frame = {};  // The examples are in the networks' frame already.
  const Engine::Complete complete = engine.completer(prior, CompletionSettings::preset(Preset::fast));
  std::vector<Panel> panels(Size{3} * sample_columns);
  for (int i = 0; i < sample_columns; ++i) {
    const Example example =
        make_example(data, data.draw(random, Dataset::Part::held_out), prior.compact().training, random);
    Engine::Scan scan;
    for (const auto& [x, y, z] : example.scan.points) scan.push_back({x, y, z});
    const Box box = bounds(example.truth);
    const Frame frame{box.centre(), box.diagonal() / 2};
    panels[i] = {"scan", {{frame.enter(scan), measured_colour, 2}}};
    panels[i + 2 * sample_columns] = {"truth", {{frame.enter(example.truth), truth_colour, 2}}};
    try {
      panels[i + sample_columns] = {"generated", {{frame.enter(complete(scan, {}, 0).generated), added_colour, 2}}};
    } catch (const Error&) {  // A scan of a tiny cloud can have too few points.
      panels[i + sample_columns].caption = "no answer";
    }
  }
  return panels;
}

/// The clouds of some latents, and some training clouds to compare them with.
std::vector<Panel> paper_samples(Engine& engine, const Prior& prior, const Dataset& data, Random& random) {
  const Engine::Latents latents = engine.latents(prior, {});
  const Frame frame{{}, std::numbers::sqrt2};
  std::vector<Panel> panels(Size{2} * sample_columns);
  for (int i = 0; i < sample_columns; ++i) {
    const Engine::Scan generated = latents.draw({latents.sample(random).code, Frame{}});
    panels[i] = {"generated", {{frame.enter(generated), added_colour, 2}}};
    const std::vector<Point<float>> real = to_points(data.sample<float>(1, prior.placement(), random));
    panels[i + sample_columns] = {"training cloud", {{frame.enter(real), truth_colour, 2}}};
  }
  return panels;
}

}  // namespace

TrainingLog::TrainingLog(const fs::path& folder, Size first_step)
    : table_(folder / "losses.csv"), chart_(folder / "losses.png"), samples_(folder / "samples.png") {
  // The table is written first, so it vouches for the pictures.
  std::ifstream csv(table_);
  if (std::optional<LossCurves> earlier = LossCurves::read_csv(csv)) {
    curves_ = std::move(*earlier);
    std::erase_if(curves_.rows, [&](const LossCurves::Row& row) { return row.step > first_step; });
    if (!curves_.rows.empty()) earlier_seconds_ = curves_.rows.back().seconds;
    return;
  }
  for (const fs::path& path : {folder, table_, chart_, samples_}) {
    if (fs::exists(path) && !(path == folder && fs::is_directory(folder)))
      throw UsageError(path.string() + " is in the way of the training log: move it, or choose another name");
  }
}

void TrainingLog::record(const TrainingProgress& progress) {
  constexpr Size steps_between_rows = 10;  // The losses are running means over more steps than this.
  if (progress.losses.entries.empty()) return;
  if (!last_row_stays_) curves_.rows.pop_back();
  last_row_stays_ = progress.steps == 1 || progress.steps % steps_between_rows == 0;

  std::vector<std::string> names;
  LossCurves::Row row{progress.steps, earlier_seconds_ + progress.seconds_spent, {}};
  for (const auto& [name, value] : progress.losses.entries) {
    names.emplace_back(name);
    row.losses.push_back(value);
  }
  if (names != curves_.names) curves_ = {names, {}};
  curves_.rows.push_back(row);
}

void TrainingLog::write(Engine& engine, const Prior& prior, const Dataset& data, bool last) {
  if (curves_.rows.empty()) return;
  const auto began = std::chrono::steady_clock::now();
  try {
    prepare_to_write(table_);
    write_atomically(table_, [&](std::ostream& csv) { curves_.write_csv(csv); });
    if (!last && began < pictures_due_) return;
    write_png(chart_, curves_.draw());
    Random random(0);  // The same samples every time, so that pictures can be compared.
    const auto samples =
        prior.is_compact() ? compact_samples(engine, prior, data, random) : paper_samples(engine, prior, data, random);
    write_png(samples_, contact_sheet(samples, sample_columns, sample_side));
  } catch (const Error& error) {
    print_warning(std::string("the training log is out of date: ") + error.what());
  }
  pictures_due_ = began + 50 * (std::chrono::steady_clock::now() - began);
}

}  // namespace mrc::cli
