#pragma once

#include <numbers>

#include "console.hpp"
#include "engine.hpp"
#include "mrc/io/table/table_file.hpp"
#include "mrc/pipeline/plant_table.hpp"
#include "outputs.hpp"
#include "train/loss_chart.hpp"

namespace mrc::cli {

inline constexpr int sample_columns = 6, sample_side = 240;

/// Scans of clouds that training leaves out, the model's whole answer to each, guesses included, and the truth.
inline std::vector<Panel> completed_samples(Engine& engine, Prior prior, const Dataset& data, Random& random) {
  prior.data.frame = {};  // The examples are in the networks' frame already.
  const Engine::Complete complete = engine.completer(prior, CompletionSettings::preset(Preset::fast));
  std::vector<Panel> panels(Size{3} * sample_columns);
  for (int i = 0; i < sample_columns; ++i) {
    const Example example =
        make_example(data, data.draw(random, Dataset::Part::held_out), prior.compact().training, random);
    const Engine::Scan scan = Frame{}.leave(example.scan.points);
    const Box box = bounds(example.truth);
    const Frame frame{box.centre(), box.diagonal() / 2};
    panels[i] = {"scan", {{frame.enter(scan), measured_colour, 2}}};
    panels[i + 2 * sample_columns] = {"truth", {{frame.enter(example.truth), truth_colour, 2}}};
    try {
      panels[i + sample_columns] = {"generated",
                                    {{frame.enter(complete(scan, {}, 0, no_floor).generated), added_colour, 2}}};
    } catch (const UnusableCloud&) {  // A scan of a tiny cloud can have too few points.
      panels[i + sample_columns].caption = "no answer";
    }
  }
  return panels;
}

/// The clouds of some latents, and some training clouds to compare them with.
inline std::vector<Panel> drawn_samples(Engine& engine, const Prior& prior, const Dataset& data, Random& random) {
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

/// What a user watches a run by: losses.csv, losses.png and samples.png. They have a folder of their own, because a
/// CSV file among the training clouds would be taken for one of them.
class TrainingLog {
 public:
  /// Keeps the rows up to `first_step`. Throws UsageError if files that it may not replace are in the way.
  TrainingLog(const fs::path& folder, Size first_step, Outputs& outputs)
      : table_(folder / "losses.csv"), chart_(folder / "losses.png"), samples_(folder / "samples.png") {
    if (fs::exists(folder) && !is_folder(folder))
      throw UsageError(folder.string() + " is in the way of the training log: move it, or choose another name");
    const auto is_own_table = [](const fs::path& path) { return start_of(path, 64).starts_with("step,seconds,"); };
    outputs.claim(table_, "the training log", is_own_table);
    const bool continues = first_step > 0 && is_own_table(table_);
    // The table of a run that is continued vouches for its pictures, which mrc 0.1.0 did not mark.
    for (const fs::path& picture : {chart_, samples_}) {
      if (!continues) outputs.claim(picture, "the training log", is_own_png);
    }
    if (!continues) return;
    losses_ = read_table(table_);
    std::erase_if(losses_.rows, [&](const Table::Row& row) { return number_in(row[0]) > first_step; });
    if (!losses_.rows.empty()) earlier_seconds_ = number_in(losses_.rows.back()[1]);
  }

  void record(const TrainingProgress& progress) {
    constexpr Size steps_between_rows = 10;  // The losses are running means over more steps than this.
    if (progress.losses.entries.empty()) return;
    if (!last_row_stays_) losses_.rows.pop_back();
    last_row_stays_ = progress.steps == 1 || progress.steps % steps_between_rows == 0;

    std::vector<std::string> columns{"step", "seconds"};
    Table::Row row{progress.steps, figure(earlier_seconds_ + progress.seconds_spent)};
    for (const auto& [name, value] : progress.losses.entries) {
      columns.emplace_back(name);
      row.push_back(figure(value));
    }
    if (columns != losses_.columns) losses_ = {columns};
    losses_.rows.push_back(row);
  }

  /// Before the `last` call, the pictures are skipped as often as keeps them to 2% of the run's time.
  /// A failure only warns, since the training is worth more than its log.
  void write(Engine& engine, const Prior& prior, const Dataset& data, bool last) {
    if (losses_.rows.empty()) return;
    const auto began = Clock::now();
    try {
      prepare_to_write(table_);
      write_table(table_, losses_);
      if (!last && began < pictures_due_) return;
      write_png(chart_, draw_charts(losses_, losses_.column("seconds") + 1));
      Random random(0);  // The same samples every time, so that pictures can be compared.
      const auto samples = model_traits(prior.recipe).has_encoder ? completed_samples(engine, prior, data, random)
                                                                  : drawn_samples(engine, prior, data, random);
      write_png(samples_, contact_sheet(samples, sample_columns, sample_side));
    } catch (const FileError& error) {
      print_warning(std::string("the training log is out of date: ") + error.what());
    }
    pictures_due_ = began + 50 * (Clock::now() - began);
  }

 private:
  fs::path table_, chart_, samples_;
  Table losses_;
  double earlier_seconds_ = 0;
  bool last_row_stays_ = true;
  Clock::time_point pictures_due_;
};

}  // namespace mrc::cli
