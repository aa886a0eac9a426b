#pragma once

// What each subcommand takes. main.cpp fills these in from the command line.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "mrc/geometry/frame.hpp"
#include "mrc/inversion/settings.hpp"

namespace mrc::cli {

namespace fs = std::filesystem;

enum ExitCode { done = 0, input_failed = 1, wrong_usage = 2 };

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Device { automatic, cpu, cuda };

struct CommonOptions {
  Device device = Device::automatic;
  int threads = 0;
  std::optional<std::uint64_t> seed;
  Axis up = Axis::z;
  bool quiet = false;
};

struct CompleteOptions : CommonOptions {
  std::vector<fs::path> scans;
  fs::path output, prior, report;
  Preset preset = Preset::standard;
  std::optional<Size> steps, candidates;
  bool single_resolution = false;
  bool generated_only = false;
};

/// What is not given comes from the defaults or, with `resume`, from the checkpoint.
struct TrainOptions : CommonOptions {
  std::vector<fs::path> data;
  fs::path output;
  std::string model = "paper";
  std::optional<double> minutes, rate;
  std::optional<Size> steps, batch, critic_steps, support, resolutions;
  std::vector<Size> widths, degrees, point_widths, head_widths;
  std::optional<Rotation> rotation;
  double checkpoint_seconds = 60;
  bool aligned = false, no_centre = false, no_scale = false;
  bool resume = false, overwrite = false;
};

struct EvalOptions : CommonOptions {
  fs::path output, truth;
  double threshold = 0.03;
  bool raw_units = false;
  bool json = false;
};

struct InfoOptions : CommonOptions {
  fs::path file;
  bool json = false;
};

struct SynthOptions : CommonOptions {
  std::string shape;
  fs::path output;
  Size count = 1, points = 2048;
  bool scans = false;
};

ExitCode run(const CompleteOptions& options);
ExitCode run(const TrainOptions& options);
ExitCode run(const EvalOptions& options);
ExitCode run(const InfoOptions& options);
ExitCode run(const SynthOptions& options);

}  // namespace mrc::cli
