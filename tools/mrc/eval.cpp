#include <algorithm>
#include <iomanip>
#include <iostream>

#include "console.hpp"
#include "json.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/geometry/metrics.hpp"
#include "mrc/io/cloud_file.hpp"
#include "paths.hpp"

namespace mrc::cli {
namespace {

struct ScoreColumn {
  const char* key;
  const char* meaning;
};

constexpr std::array<ScoreColumn, 7> columns{{
    {"cd", "sum of both directions' mean squared distance, x 1e4"},
    {"cd_p", "mean of both directions' mean distance, x 1e2"},
    {"f1", "harmonic mean of precision and recall, %"},
    {"precision", "output points within the threshold of the truth, %"},
    {"recall", "true points within the threshold of the output, %"},
    {"ucd", "mean squared distance from the truth to the output, x 1e4"},
    {"uhd", "largest distance from the truth to the output, x 1e2"},
}};

using Scores = std::array<double, columns.size()>;

Scores score(Cpu& cpu, const EvalOptions& options, const fs::path& output_path, const fs::path& truth_path) {
  const Cloud output = read_cloud(output_path, cpu.threads()), truth = read_cloud(truth_path, cpu.threads());
  const Box box = bounds(truth.points);
  const Frame frame{box.centre(), options.raw_units ? 1 : box.diagonal()};
  if (frame.radius == 0)
    throw FileError(truth_path, "all its points are in one place, so it gives no scale; use --raw-units");
  const auto local_output = frame.enter(output.points), local_truth = frame.enter(truth.points);
  const Accuracy a = accuracy(cpu, points(local_output), points(local_truth), options.threshold).front();
  return {1e4 * a.cd_t,   1e2 * a.cd_p,         100 * a.f1,          100 * a.precision,
          100 * a.recall, 1e4 * a.of_truth.ucd, 1e2 * a.of_truth.uhd};
}

Json with_scores(Json object, const Scores& scores) {
  for (std::size_t i = 0; i < columns.size(); ++i) object[columns[i].key] = scores[i];
  return object;
}

}  // namespace

ExitCode run(const EvalOptions& options) {
  const bool folders = fs::is_directory(options.truth);
  if (fs::exists(options.output) && fs::exists(options.truth) && folders != fs::is_directory(options.output)) {
    throw UsageError("eval takes two files or two folders");
  }
  Cpu cpu(options.threads);
  const std::vector<fs::path> truths = list_clouds({options.truth});
  auto each = Json::array();
  Scores mean{};
  for (const fs::path& truth : truths) {
    const fs::path output = folders ? options.output / truth.filename() : options.output;
    try {
      const Scores scores = score(cpu, options, output, truth);
      each.push_back(with_scores({{"file", output.string()}}, scores));
      for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += scores[i] / static_cast<double>(truths.size());
    } catch (const Error& error) {
      print_error(error.what());
    }
  }
  if (each.size() < truths.size()) return input_failed;  // A mean without the failures would flatter.

  const char* unit = options.raw_units ? "the files' units" : "diagonals of the truth's box";
  if (options.json) {
    auto result = with_scores({{"clouds", truths.size()}, {"unit", unit}, {"threshold", options.threshold}}, mean);
    result["each"] = each;
    std::cout << json_text(result) << '\n';
    return done;
  }
  if (folders) std::cout << "Means over " << truths.size() << " clouds. ";
  std::cout << "Distances are in " << unit << "; the threshold is " << options.threshold << ".\n"
            << std::fixed << std::setprecision(2);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    std::cout << std::left << std::setw(10) << columns[i].key << std::right << std::setw(8) << mean[i] << "  "
              << columns[i].meaning << '\n';
  }
  return done;
}

}  // namespace mrc::cli
