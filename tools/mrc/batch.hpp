#pragma once

// What a run of `mrc complete` reads and writes, settled before any work starts.

#include <vector>

#include "commands.hpp"

namespace mrc::cli {

struct Job {
  fs::path scan;
  std::vector<fs::path> outputs;  ///< One for each variant.
  bool in_shard = true;

  /// Outputs are written whole or not at all, so one that exists is finished, unless the scan has changed since.
  bool is_finished() const;
};

struct Batch {
  std::vector<Job> jobs;  ///< Of every shard.
  fs::path picture, page;
};

/// A job that this run does.
struct Task {
  Size job;
  bool write;  ///< Otherwise its output is finished, and only its rows or previews are wanted.
};

/// Throws UsageError if one file would replace another.
Batch plan_batch(const CompleteOptions& options, const fs::path& prior);

}  // namespace mrc::cli
