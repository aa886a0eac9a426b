#pragma once

// One scan file from reading to writing.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "batch.hpp"
#include "engine.hpp"
#include "mrc/completion/merge.hpp"
#include "plants.hpp"
#include "preview.hpp"
#include "report.hpp"

namespace mrc::cli {

struct ScanResult {
  Json rows = Json::array();
  std::vector<Preview> previews;  ///< One for each row, if the batch has a page.
  std::vector<std::string> warnings, notes;
};

/// One thread's means of completing scans. What it is given must outlive it.
class ScanWorker {
 public:
  /// Takes the share of the scan that is done, and cancels by returning false.
  using Progress = std::function<bool(double)>;

  ScanWorker(const CompleteOptions& options, const Batch& batch, const PlantFinder& finder, const Prior& prior,
             const CompletionSettings& settings, std::unique_ptr<Engine> engine, int threads);

  /// Unless `write`, it only works out the rows and previews. Throws mrc::Error.
  ScanResult operator()(const Job& job, bool write, const Progress& progress);

 private:
  struct Variant;

  ReportRow complete_plant(Variant& variant, const Plant& plant, const InversionCallback& callback);
  /// `flaw` is why the plant could not be tried. Its warnings and preview go into `result`.
  ReportRow describe(const Completion& completion, const Plant& plant, const std::optional<std::string>& flaw,
                     ScanResult& result);
  void finish_cloud(Variant& variant, const Plants& plants);

  const CompleteOptions& options_;
  const Batch& batch_;
  const PlantFinder& finder_;
  const Prior& prior_;
  Cpu cpu_;  ///< For all but the networks.
  std::unique_ptr<Engine> engine_;
  Engine::Complete complete_;
};

}  // namespace mrc::cli
