#include "paths.hpp"

#include <unistd.h>

#include <algorithm>
#include <iomanip>

#include "mrc/io/cloud_file.hpp"
#include "report.hpp"

namespace mrc::cli {

std::vector<fs::path> list_clouds(const std::vector<fs::path>& paths, const fs::path& except) {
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

fs::path installed(const fs::path& relative) {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / relative;
}

fs::path find_prior(const fs::path& name) {
  if (name.has_parent_path() || name.has_extension()) return name;
  fs::path shipped = installed("share/mrc/priors") / (name.string() + ".safetensors");
  if (fs::exists(shipped)) return shipped;
  if (fs::is_regular_file(name)) return name;
  throw FileError(name, "no such file, and no such prior in " + shipped.parent_path().string());
}

std::string numbered(const std::string& stem, Size number) {
  return detail::join(stem, '-', std::setfill('0'), std::setw(4), number, ".ply");
}

void Outputs::protect(const fs::path& path, const std::string& what) {
  taken_[fs::weakly_canonical(fs::absolute(path))] = what;
}

void Outputs::claim(const fs::path& path, const std::string& what) {
  const auto [found, fresh] = taken_.emplace(fs::weakly_canonical(fs::absolute(path)), what);
  if (!fresh) throw UsageError(path.string() + ": " + what + " would overwrite " + found->second);
}

void prepare_to_write(const fs::path& path) {
  if (fs::is_directory(path)) throw FileError(path, "is a folder, not a file");
  if (fs::is_other(path)) return;
  const fs::path folder = fs::absolute(path).parent_path();
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw FileError(path, "cannot be created: " + error.message());
  if (access(folder.c_str(), W_OK) != 0) throw FileError(path, detail::with_system_reason("cannot be created"));
}

void write_new_cloud(const fs::path& path, const Cloud& cloud) {
  prepare_to_write(path);
  write_cloud(path, cloud);
}

}  // namespace mrc::cli
