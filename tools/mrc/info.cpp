#include <print>

#include "commands.hpp"
#include "mrc/cloud/point_kinds.hpp"
#include "mrc/io/cloud_file.hpp"
#include "mrc/io/table/table_file.hpp"
#include "mrc/prior/prior_file.hpp"

namespace mrc::cli {
namespace {

Json describe_clouds(const fs::path& path, const ReadSettings& reading) {
  const std::vector<Cloud> clouds = read_stored_clouds(path, reading);
  Box box;
  Size points = 0, dropped = 0, measured = 0, added = 0;
  for (const Cloud& cloud : clouds) {
    for (const Point<double>& point : cloud.points) box.include(point);
    points += cloud.size();
    dropped += cloud.dropped;
    const std::vector<PointKind> kinds = point_kinds(cloud);
    measured += std::ranges::count(kinds, PointKind::measured);
    added += std::ranges::count(kinds, PointKind::added);
  }
  std::vector<std::string> fields;
  for (const Field& field : clouds.front().fields) fields.push_back(field.name);
  return {{"points", points}, {"min", box.min},          {"max", box.max},       {"dropped", dropped},
          {"fields", fields}, {"clouds", clouds.size()}, {"measured", measured}, {"added", added}};
}

Json describe_prior(const fs::path& path) {
  const Prior prior = load_prior(path);
  std::size_t parameters = 0;
  for (const auto& [name, tensor] : *prior.weights) parameters += tensor.values.size();
  return {{"model", prior.sparse ? "sparse" : model_name(prior.recipe)},
          {"points", std::visit([](const auto& recipe) { return recipe.model.points(); }, prior.recipe)},
          {"parameters", parameters},
          {"aligned", prior.placement() == Placement::aligned()},
          {"steps", prior.steps},
          {"settings", settings_json(prior)},
          {"training", training_json(prior)},
          {"data", nlohmann::json(prior.data)},
          {"sparse", prior.sparse ? nlohmann::json(*prior.sparse) : nlohmann::json()}};
}

}  // namespace

ExitCode run(const InfoOptions& options) {
  const Json info = options.file.extension() == ".safetensors" ? describe_prior(options.file)
                                                               : describe_clouds(options.file, options.reading);
  if (options.json) {
    std::println("{}", json_text(info));
  } else {
    for (const auto& [key, value] : info.items()) std::println("{:12}{}", key, json_text(value));
  }
  return done;
}

}  // namespace mrc::cli
