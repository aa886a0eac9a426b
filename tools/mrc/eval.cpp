#include "inputs.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/io/table/table_file.hpp"
#include "mrc/pipeline/score.hpp"

namespace mrc::cli {
namespace {

constexpr std::pair<std::string_view, std::string_view> meanings[]{
    {"cd", "sum of both directions' mean squared distance, x 1e4"},
    {"cd_p", "mean of both directions' mean distance, x 1e2"},
    {"f1", "harmonic mean of precision and recall, %"},
    {"precision", "output points within the threshold of the truth, %"},
    {"recall", "true points within the threshold of the output, %"},
    {"ucd", "mean squared distance from the truth to the output, x 1e4"},
    {"uhd", "largest distance from the truth to the output, x 1e2"},
};

Json with_scores(Json object, const Scores& scores) {
  for (const Score& score : scores) object[score.name] = score.value();
  return object;
}

/// The outputs for a truth: the one of its name, and under --quality those called NAME.KIND too, by their kind.
std::map<std::string, Input> outputs_for(const Input& truth, const EvalOptions& options,
                                         const std::vector<Input>& candidates) {
  if (!is_folder(options.truth)) return {{"", {options.output, options.output.filename()}}};
  std::map<std::string, Input> outputs;
  for (const Input& output : candidates) {
    const fs::path stem = output.name.stem();
    if (stem.has_extension() && stem.stem() == truth.name.stem() &&
        output.name.parent_path() == truth.name.parent_path())
      outputs[stem.extension().string().substr(1)] = output;
  }
  fs::path name = truth.name;
  const fs::path as_ply = fs::path(name).replace_extension(".ply");  // As `complete` names some formats' outputs.
  if (size_of(options.output / name) == 0 && size_of(options.output / as_ply) > 0) name = as_ply;
  if (outputs.empty() || size_of(options.output / name) > 0) outputs[""] = {options.output / name, name};
  return outputs;
}

/// Calls `judge(kind, output's file, its points, truth)`. False if a file failed, as a mean without it would flatter.
template <class Judge>
bool for_each_pair(const EvalOptions& options, const Judge& judge) {
  const std::vector<Input> candidates =
      options.quality ? CloudLister(options, {options.truth})({options.output}) : std::vector<Input>{};
  bool whole = true;
  for (const Input& truth : CloudLister(options, {options.output})({options.truth})) {
    for (const auto& [kind, output] : outputs_for(truth, options, candidates)) {
      try {
        const auto points = read_measured(output.path, options, true);
        about_file(truth.path, [&] { judge(kind, output, points, read_measured(truth.path, options, true)); });
      } catch (const Error& error) {
        print_error(error.what());
        whole = false;
      }
    }
  }
  return whole;
}

ExitCode print_quality(Cpu& cpu, const EvalOptions& options) {
  std::map<std::string, Quality> groups;
  const auto judge = [&](const std::string& kind, const Input& file, const auto& output, const auto& truth) {
    const auto scan = read_measured(options.scans.empty() ? file.path : options.scans / file.name, options);
    const Quality quality = score_quality(cpu, output, truth, scan, options.dense, options.up);
    const auto add_to = [&](const std::string& group) {
      pool(groups[group].scan, quality.scan);
      pool(groups[group].output, quality.output);
    };
    add_to(kind.empty() ? "" : kind + ' ');
    if (!kind.empty() && kind != "whole" && kind != "partial") add_to("partial ");
  };
  if (!for_each_pair(options, judge)) return input_failed;

  Json table;
  for (const auto& [group, quality] : groups) {
    table[group + "scan"] = with_scores({}, quality.scan);
    table[group + "output"] = with_scores({}, quality.output);
  }
  if (options.json) {
    std::println("{}", json_text(table));
    return done;
  }
  for (const auto& [name, row] : table.items()) {
    std::print("{:14}", name);
    for (const auto& [column, value] : row.items()) std::print("  {} {:.1f}", column, value.get<double>());
    std::println("");
  }
  return done;
}

ExitCode print_scores(Cpu& cpu, const EvalOptions& options) {
  auto each = Json::array();
  Scores means;
  const auto judge = [&](const std::string& /*kind*/, const Input& file, const auto& output, const auto& truth) {
    const Scores scores = score(cpu, output, truth, options.threshold, options.raw_units);
    each.push_back(with_scores({{"file", file.path.string()}}, scores));
    pool(means, scores);
  };
  if (!for_each_pair(options, judge)) return input_failed;

  const char* unit = options.raw_units ? "the files' units" : "diagonals of the truth's box";
  if (options.json) {
    auto result = with_scores({{"clouds", each.size()}, {"unit", unit}, {"threshold", options.threshold}}, means);
    result["each"] = each;
    std::println("{}", json_text(result));
    return done;
  }
  if (fs::is_directory(options.truth)) std::print("Means over {} clouds. ", each.size());
  std::println("Distances are in {}; the threshold is {:g}.", unit, options.threshold);
  const std::map meaning(std::from_range, meanings);
  for (const Score& mean : means) std::println("{:10}{:8.2f}  {}", mean.name, mean.value(), meaning.at(mean.name));
  return done;
}

}  // namespace

ExitCode run(const EvalOptions& options) {
  const bool are_unlike = fs::is_directory(options.truth) != fs::is_directory(options.output);
  if (fs::exists(options.output) && fs::exists(options.truth) && are_unlike)
    throw UsageError("eval takes two files or two folders");
  Cpu cpu(options.threads);
  return options.quality ? print_quality(cpu, options) : print_scores(cpu, options);
}

}  // namespace mrc::cli
