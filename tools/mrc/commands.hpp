#pragma once

// What each subcommand takes. main.cpp fills these in from the command line.

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "mrc/completion/settings.hpp"
#include "mrc/io/stream/read_settings.hpp"
#include "mrc/scene/plants.hpp"
#include "mrc/shapes/degradation.hpp"
#include "mrc/shapes/plant.hpp"

namespace mrc::cli {

namespace fs = std::filesystem;

enum ExitCode { done = 0, input_failed = 1, wrong_usage = 2 };

/// The library's checks of its settings are the command's too.
using UsageError = std::invalid_argument;

enum class Device { automatic, cpu, cuda };

struct CommonOptions {
  Device device = Device::automatic;
  int threads = 0;
  std::optional<std::uint64_t> seed;
  Axis up = Axis::z;
  ReadSettings reading;
  bool quiet = false, overwrite = false, recursive = false;
  std::string as_given;  ///< The options that bear on the result, as on the command line.
};

struct CompleteOptions : CommonOptions {
  std::vector<fs::path> scans;
  fs::path output, report, prior = "plant";
  Preset preset = Preset::standard;
  std::optional<Size> steps, views, candidates, added_points;
  std::optional<double> min_confidence;
  std::vector<double> sensor;
  Size variants = 1;
  double jitter = 0;
  bool force = false, keep_strays = false, single_resolution = false, generated_only = false;

  PlantSettings plants;  ///< But for the two below, which are yet to be read.
  std::vector<std::string> ignored;
  fs::path stems;

  std::optional<fs::path> preview;  ///< Empty for the usual name.
  std::pair<Size, Size> shard{1, 1};
  bool skip_existing = false, normals = false, source_rows = false;
};

/// What is not given comes from the checkpoint, from the prior to adapt, or else from the defaults.
struct TrainOptions : CommonOptions {
  std::vector<fs::path> data;
  fs::path output, from;
  std::optional<std::string> model;
  std::optional<double> minutes;
  std::optional<Size> steps;
  std::map<std::string, std::vector<double>> settings;  ///< Of the model and its training, by flag.
  std::optional<Rotation> rotation;
  double checkpoint_seconds = 60;
  bool aligned = false, no_centre = false, no_scale = false;
  bool resume = false;
};

struct EvalOptions : CommonOptions {
  fs::path output, truth, scans;
  double threshold = 0.03;
  bool raw_units = false, quality = false, dense = false, json = false;
};

struct InfoOptions : CommonOptions {
  fs::path file;
  bool json = false;
};

struct SynthOptions : CommonOptions {
  std::string shape;
  std::vector<fs::path> clouds;
  fs::path output;
  std::optional<PlantForm> form;
  Size count = 1, points = 2048;
  Degradation degradation{.all_round = 0, .occluded = 0.5, .sparse = 0, .noise = 0.002};
  bool scans = false;
};

struct DrawOptions : CommonOptions {
  fs::path output, prior = "plant";
  std::vector<fs::path> ends;  ///< Of a morph; none to sample.
  Size count = 8;
};

ExitCode run(const CompleteOptions& options);
ExitCode run(const TrainOptions& options);
ExitCode run(const EvalOptions& options);
ExitCode run(const InfoOptions& options);
ExitCode run(const SynthOptions& options);
ExitCode run(const DrawOptions& options);

}  // namespace mrc::cli
