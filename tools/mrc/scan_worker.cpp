#include "scan_worker.hpp"

#include <chrono>
#include <utility>

#include "mrc/io/cloud_file.hpp"

namespace mrc::cli {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Nothing if the networks can take the cloud.
std::optional<std::string> why_unusable(const std::vector<Point<double>>& cloud) {
  try {
    check_cloud(cloud);
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

/// The prior knows nothing of pots and ground, and would carry a stem on into them.
void drop_additions_below(Completion& completion, double floor, Axis up) {
  Size kept = 0;
  for (Size i = 0; i < std::ssize(completion.confidences); ++i) {
    if (completion.points[completion.measured + i][static_cast<int>(up)] < floor) continue;
    completion.points[completion.measured + kept] = completion.points[completion.measured + i];
    completion.confidences[kept++] = completion.confidences[i];
  }
  completion.points.resize(completion.measured + kept);
  completion.confidences.resize(kept);
}

/// In floats, and with a context whose index is freed at once, which halves the memory of a large scan.
std::vector<Index> nearest_points(std::span<const Point<double>> queries, const std::vector<Point<double>>& scan,
                                  int threads) {
  const Frame frame{queries.front(), bounds(scan).longest_side()};
  std::vector<Point<float>> local(queries.size());
  std::ranges::transform(queries, local.begin(), [&](const Point<double>& query) { return frame.enter(query); });
  Cpu cpu(threads);
  return knn(cpu, points(local), points(frame.enter(scan)), 1).indices;
}

void add_source_rows(Cloud& cloud) {
  std::vector<std::int32_t> rows;
  for (Index row = 0; std::ssize(rows) < cloud.size(); ++row) {
    if (!std::ranges::binary_search(cloud.dropped_rows, row)) rows.push_back(row + 1);
  }
  cloud.set_field("source_row", std::move(rows));
}

std::vector<std::string> losses_in_writing(const fs::path& output, const Cloud& cloud) {
  std::vector<std::string> losses;
  if (!keeps_fields(output) && !cloud.fields.empty())
    losses.emplace_back("the output's format cannot hold its fields, such as 'generated'; use .ply to keep them");
  if (loses_crs(output, cloud)) losses.emplace_back("the output's format cannot hold its coordinate reference system");
  for (const Field& field : cloud.fields) {
    if (field.words.empty() || keeps_words(output) || !keeps_fields(output)) continue;
    losses.push_back("the output's format cannot hold the words of " + detail::excerpt(field.name) +
                     ", so they are numbered from 1 as they first appear");
  }
  return losses;
}

}  // namespace

/// One output in the making.
struct ScanWorker::Variant {
  Size number;
  Cloud cloud;
  ScanResult& result;
  const std::vector<std::string>& colours;  ///< The cloud's fields that hold one.
  std::vector<ReportRow> rows = {};
  Additions added = {};
  std::vector<Point<double>> generated = {};  ///< Takes the cloud's place under --generated-only.

  /// A scan of which every plant was refused is written as it is.
  bool is_replaced() const {
    return !generated.empty() && std::ranges::count(rows, "completed", &ReportRow::status) > 0;
  }
};

ScanWorker::ScanWorker(const CompleteOptions& options, const Batch& batch, const PlantFinder& finder,
                       const Prior& prior, const CompletionSettings& settings, std::unique_ptr<Engine> engine,
                       int threads)
    : options_(options),
      batch_(batch),
      finder_(finder),
      prior_(prior),
      cpu_(threads),
      engine_(std::move(engine)),
      complete_(engine_->completer(prior, settings)) {}

ScanResult ScanWorker::operator()(const Job& job, bool write, const Progress& progress) {
  auto began = std::chrono::steady_clock::now();
  ScanResult result;
  Cloud scan = read_cloud(job.scan, cpu_.threads());
  const Size measured = scan.size(), dropped = scan.dropped;
  if (dropped > 0) result.warnings.push_back(detail::join("left out ", dropped, " non-finite points"));
  const Plants plants = finder_(cpu_, scan);
  if (options_.source_rows) add_source_rows(scan);
  const std::vector<std::string> colours = colour_fields(scan);

  const auto parts = static_cast<double>(job.outputs.size() * plants.each.size());
  for (const fs::path& output : job.outputs) {
    Variant variant{&output - job.outputs.data(), &output == &job.outputs.back() ? std::exchange(scan, {}) : scan,
                    result, colours};
    std::vector<ReportRow>& rows = variant.rows;
    Size in_plants = 0;
    for (const Plant& plant : plants.each) {
      const auto done = static_cast<double>(result.rows.size() + rows.size());
      rows.push_back(complete_plant(variant, plant, [&](Size step, Size steps) {
        return progress((done + static_cast<double>(step) / static_cast<double>(steps)) / parts);
      }));
      in_plants += std::ssize(plant.rows);
    }
    Size added = 0;
    for (const ReportRow& row : rows) added += row.added.value_or(0);
    finish_cloud(variant, plants);
    if (!batch_.picture.empty())
      write_picture(batch_.picture,
                    make_preview(variant.cloud.points, variant.is_replaced() ? 0 : measured, options_.up));
    if (write) {
      write_cloud(output, variant.cloud);
      for (std::string& loss : losses_in_writing(output, variant.cloud)) result.warnings.push_back(std::move(loss));
      std::string note = detail::join(output.string(), ": ", measured, " measured points, ", added, " added");
      if (!plants.label_field.empty()) note += detail::join(" to ", rows.size(), " plants");
      if (in_plants < measured) note += detail::join("; ", measured - in_plants, " are in no plant and pass through");
      result.notes.push_back(note);
    }
    const double seconds = seconds_since(std::exchange(began, std::chrono::steady_clock::now()));
    for (ReportRow& row : rows) {
      row.scan = job.scan;
      row.output = output;
      row.dropped = dropped;
      row.seconds = seconds / static_cast<double>(rows.size());
      if (!write && row.message.empty()) row.message = "the output of an earlier run was kept";
      result.rows.push_back(row.json());
    }
  }
  return result;
}

ReportRow ScanWorker::complete_plant(Variant& variant, const Plant& plant, const InversionCallback& callback) {
  const Cloud& cloud = variant.cloud;
  const bool is_whole = std::ssize(plant.rows) == cloud.size();
  const std::vector<Point<double>> part = is_whole ? std::vector<Point<double>>{} : select(cloud.points, plant.rows);
  const std::vector<Point<double>>& scan = is_whole ? cloud.points : part;

  const auto flaw = plant.label ? why_unusable(scan) : std::nullopt;  // One scrap with a label does not fail its plot.
  Completion completion = flaw ? Completion{Status::refused, scan, std::ssize(scan), {}, {}, {}}
                               : complete_(scan, callback, variant.number);
  if (completion.status == Status::cancelled) throw Error("interrupted");
  drop_additions_below(completion, plant.floor, options_.up);
  ReportRow row = describe(completion, plant, flaw, variant.result);

  if (options_.generated_only) {
    const std::vector<Point<double>>& shown = completion.status == Status::refused ? scan : completion.generated;
    variant.generated.insert(variant.generated.end(), shown.begin(), shown.end());
    return row;
  }
  Additions& added = variant.added;
  const Size first = added.size();
  added.points.insert(added.points.end(), completion.points.begin() + completion.measured, completion.points.end());
  added.confidences.insert(added.confidences.end(), completion.confidences.begin(), completion.confidences.end());
  completion = {};  // A large scan needs the memory for the search.
  if (added.size() > first && !variant.colours.empty()) {
    for (const Index nearest : nearest_points(std::span(added.points).subspan(first), scan, cpu_.threads()))
      added.sources.push_back(plant.rows[nearest]);
  } else if (added.size() > first && plant.label) {
    added.sources.resize(added.size(), plant.rows.front());
  }
  return row;
}

ReportRow ScanWorker::describe(const Completion& completion, const Plant& plant, const std::optional<std::string>& flaw,
                               ScanResult& result) {
  const bool refused = completion.status == Status::refused;
  ReportRow row{.scan = {}, .output = {}, .plant = plant.label};
  row.status = refused ? "refused" : "completed";
  row.measured = completion.measured;
  row.added = std::ssize(completion.confidences);
  if (!flaw) {
    row.strays = completion.strays;
    row.fit = completion.fit;
    if (!options_.report.empty() || !batch_.page.empty())
      row.traits = estimate_traits(cpu_, prior_, completion, options_.up);
  }
  if (!batch_.page.empty())
    result.previews.push_back(make_preview(completion.points, completion.measured, options_.up));

  if (refused) row.message = flaw.value_or("it is not one shape of the kind that this prior knows");
  const auto warn = [&](const auto&... parts) {
    result.warnings.push_back(detail::join(row.plant ? "plant " + json_text(*row.plant) + ": " : "", parts...));
  };
  if (refused) warn("refused: ", row.message, ", so nothing was added", flaw ? "" : " (see --up, --by and --force)");
  if (!refused && *row.added < options_.added_points.value_or(0))
    warn("there is room for only ", *row.added, " added points");
  return row;
}

void ScanWorker::finish_cloud(Variant& variant, const Plants& plants) {
  Cloud& cloud = variant.cloud;
  Size measured = cloud.size();
  if (variant.is_replaced()) {
    cloud = {.points = std::move(variant.generated), .las = cloud.las};
    measured = 0;
  } else {
    std::vector<std::string> inherited = variant.colours;
    if (!plants.label_field.empty()) inherited.push_back(plants.label_field);
    append_additions(cloud, std::exchange(variant.added, {}), inherited);
  }
  if (!options_.normals && !has_normals(cloud)) return;
  // One shape's normals face outwards, and a plot's upwards.
  const Box box = bounds(cloud.points);
  Point<double> behind = box.centre();
  if (!plants.label_field.empty()) behind[static_cast<int>(options_.up)] -= 1e3 * box.diagonal();
  add_normals(cpu_, cloud, measured, behind);
}

}  // namespace mrc::cli
