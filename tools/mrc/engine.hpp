#pragma once

// The commands' view of a back end. It hides the templates, so that they are compiled once for each device.

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "commands.hpp"
#include "mrc/completion/completer.hpp"
#include "mrc/completion/latent_space.hpp"
#include "mrc/training/dataset.hpp"
#include "mrc/training/pretrain.hpp"

namespace mrc::cli {

struct TrainingJob {
  Recipe recipe;
  std::optional<Checkpoint> resumed;
  std::optional<Prior> adapted;
  TrainingRun run;
};

/// The functions that it returns must not outlive it.
class Engine {
 public:
  using Scan = std::vector<Point<double>>;
  using Complete = std::function<Completion(const Scan&, const InversionCallback&, Size variant)>;

  struct Latents {
    std::function<LatentShape(Random&)> sample;
    std::function<LatentShape(const Scan&)> fit;
    std::function<Scan(const LatentShape&)> draw;
  };

  virtual ~Engine() = default;
  virtual Complete completer(const Prior& prior, const CompletionSettings& settings) = 0;
  virtual Latents latents(const Prior& prior, const CompletionSettings& settings) = 0;
  virtual Prior train(const Dataset& data, TrainingJob job, const TrainingCallback& callback) = 0;
  virtual Prior calibrated(const Prior& prior, const Dataset& data) = 0;
};

/// Throws mrc::Error if the device cannot be used.
std::unique_ptr<Engine> open_engine(const CommonOptions& options);

}  // namespace mrc::cli

/// What the CUDA module exports. The caller owns the result.
extern "C" mrc::cli::Engine* mrc_new_cuda_engine();
