#pragma once

#include <unistd.h>

#include <algorithm>
#include <format>

#include "commands.hpp"
#include "mrc/io/cloud_file.hpp"

namespace mrc::cli {

/// In either case. `extension` is in lower case, with its dot.
inline bool has_extension(const fs::path& path, std::string_view extension) {
  const auto lower_case = [](unsigned char letter) { return std::tolower(letter); };
  return std::ranges::equal(path.extension().string(), extension, {}, lower_case);
}

/// Whether the file is a report, which a folder of scans may hold without its being one.
inline bool is_report(const fs::path& path) {
  if (!fs::is_regular_file(path)) return false;
  std::string start(64, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  std::erase_if(start, [](char c) { return c < 'a' || c > 'z'; });  // A spreadsheet may have saved it anew.
  return start.starts_with(has_extension(path, ".json") ? "scan" : "scanoutputstatus");
}

/// The paths, with each folder replaced by the cloud files in it, sorted by name. Throws FileError if it has none.
/// A folder's reports are not clouds, and nor is `except`.
inline std::vector<fs::path> list_clouds(const std::vector<fs::path>& paths, const fs::path& except = {}) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    const Size before = std::ssize(files);
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      const bool hidden = entry.path().filename().string().starts_with('.');  // Such as macOS's "._scan.ply".
      if (hidden || entry.is_directory() || !is_cloud_file(entry.path()) || is_report(entry.path())) continue;
      if (std::error_code missing; !fs::equivalent(entry.path(), except, missing)) files.push_back(entry.path());
    }
    if (std::ssize(files) == before) throw FileError(path, "the folder has no point cloud files");
    std::sort(files.begin() + before, files.end());
  }
  return files;
}

/// A file that comes with the command, by its path from the folder above bin/.
inline fs::path installed(const fs::path& relative) {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / relative;
}

/// A shipped prior by name, or else the file.
inline fs::path find_prior(const fs::path& name) {
  if (name.has_parent_path() || name.has_extension()) return name;
  fs::path shipped = installed("share/mrc/priors") / (name.string() + ".safetensors");
  if (fs::exists(shipped)) return shipped;
  if (fs::is_regular_file(name)) return name;
  throw FileError(name, "no such file, and no such prior in " + shipped.parent_path().string());
}

inline std::string numbered(const std::string& stem, Size number) { return std::format("{}-{:04}.ply", stem, number); }

/// Checks, before anything is written, that no output would replace an input or another output.
class Outputs {
 public:
  void protect(const fs::path& path, const std::string& what) {
    taken_[fs::weakly_canonical(fs::absolute(path))] = what;
  }

  void claim(const fs::path& path, const std::string& what) {
    const auto [found, fresh] = taken_.emplace(fs::weakly_canonical(fs::absolute(path)), what);
    if (!fresh) throw UsageError(path.string() + ": " + what + " would overwrite " + found->second);
  }

 private:
  std::map<fs::path, std::string> taken_;
};

/// Calls `work`, and puts the file's name on any error that it throws without one.
template <class Work>
auto about_file(const fs::path& path, const Work& work) {
  try {
    return work();
  } catch (const FileError&) {
    throw;
  } catch (const Error& error) {
    throw FileError(path, error.what());
  }
}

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

/// One cloud; of a mesh, points on its surface.
inline Cloud read_shape(const fs::path& path) {
  std::vector<Cloud> clouds = read_clouds(path);
  if (clouds.size() > 1) throw FileError(path, std::format("it is a stack of {} clouds, not one", clouds.size()));
  return std::move(clouds.front());
}

inline void write_new_cloud(const fs::path& path, const Cloud& cloud) {
  prepare_to_write(path);
  write_cloud(path, cloud);
}

}  // namespace mrc::cli
