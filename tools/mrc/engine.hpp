#pragma once

// The commands' view of a back end. It hides the templates, so that they are compiled once for each device.

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "commands.hpp"
#include "mrc/completion/completer.hpp"
#include "mrc/training/pretrain.hpp"

namespace mrc::cli {

struct TrainingJob {
  ModelSettings model;
  TrainingSettings settings;
  std::optional<Checkpoint> resumed;
  TrainingRun run;
};

class Engine {
 public:
  using Complete = std::function<Completion(const std::vector<Point<double>>&, const InversionCallback&)>;

  virtual ~Engine() = default;
  /// The result must not outlive the engine.
  virtual Complete completer(const Prior& prior, const CompletionSettings& settings) = 0;
  virtual Prior train(const Dataset& data, TrainingJob job, const TrainingCallback& callback) = 0;
};

template <Backend B>
class EngineOn final : public Engine {
 public:
  template <class... Arguments>
  explicit EngineOn(Arguments... arguments) : backend_(arguments...) {}

  Complete completer(const Prior& prior, const CompletionSettings& settings) override {
    return [completer = std::make_shared<Completer<B>>(backend_, prior, settings)](
               const std::vector<Point<double>>& scan, const InversionCallback& callback) {
      return (*completer)(points(scan), callback);
    };
  }

  Prior train(const Dataset& data, TrainingJob job, const TrainingCallback& callback) override {
    std::optional<Trainer<B>> trainer;
    job.resumed ? trainer.emplace(backend_, data, *job.resumed)
                : trainer.emplace(backend_, data, job.model, job.settings);
    job.resumed.reset();
    return pretrain(*trainer, job.run, callback);
  }

 private:
  B backend_;
};

/// Throws mrc::Error if the device cannot be used.
std::unique_ptr<Engine> open_engine(Device device, int threads);

}  // namespace mrc::cli
