#pragma once

// Which files a run may write.

#include <unistd.h>

#include "paths.hpp"

namespace mrc::cli {

/// Checks, before anything is written, that no output would replace an input, another output or someone else's file.
class Outputs {
 public:
  /// Whether a file is one of some kind that mrc wrote.
  using Mark = bool (*)(const fs::path&);

  explicit Outputs(const CommonOptions& options) : overwrite_(options.overwrite) {}

  void protect(const fs::path& path, const std::string& what) { taken_[identity(path)] = what; }

  /// For a file that this run will leave as it is, or that has rules of its own.
  void reserve(const fs::path& path, const std::string& what) {
    const auto [found, fresh] = taken_.emplace(identity(path), what);
    if (!fresh) throw UsageError(path.string() + ": " + what + " would overwrite " + found->second);
  }

  /// Pipes, devices and empty files have nothing to lose.
  void claim(const fs::path& path, const std::string& what, Mark is_ours = written_by_mrc) {
    reserve(path, what);
    if (overwrite_ || size_of(path) == 0 || is_ours(path)) return;
    throw UsageError(std::format(
        "{}: {} would replace a file that mrc has not marked as its own; choose another name, or use --overwrite",
        path.string(), what));
  }

 private:
  bool overwrite_;
  std::map<fs::path, std::string> taken_;
};

inline std::string system_reason() { return std::generic_category().message(errno); }

/// Makes the folder for `path` and throws FileError if nothing can be written there, before long work is wasted.
inline void prepare_to_write(const fs::path& path) {
  if (fs::is_directory(path)) throw FileError(path, "is a folder, not a file");
  if (fs::is_other(path)) return;
  const fs::path folder = fs::absolute(path).parent_path();
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw FileError(path, "cannot be created: " + error.message());
  if (access(folder.c_str(), W_OK) != 0) throw FileError(path, "cannot be created: " + system_reason());
}

inline void write_new_cloud(const fs::path& path, const Cloud& cloud) {
  prepare_to_write(path);
  write_cloud(path, cloud);
}

/// As in "stem-0007.ply".
inline fs::path numbered(const fs::path& stem, Size number) {
  return std::format("{}-{:04}.ply", stem.string(), number);
}

}  // namespace mrc::cli
