#include "paths.hpp"

#include <unistd.h>

#include <algorithm>

#include "mrc/io/cloud_file.hpp"

namespace mrc::cli {

std::vector<fs::path> list_clouds(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    const Size before = std::ssize(files);
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      const bool hidden = entry.path().filename().string().starts_with('.');  // Such as macOS's "._scan.ply".
      if (!hidden && !entry.is_directory() && is_cloud_file(entry.path())) files.push_back(entry.path());
    }
    if (std::ssize(files) == before) throw FileError(path, "the folder has no point cloud files");
    std::sort(files.begin() + before, files.end());
  }
  return files;
}

fs::path identity(const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); }

void prepare_to_write(const fs::path& path) {
  if (fs::is_directory(path)) throw FileError(path, "is a folder, not a file");
  if (fs::is_other(path)) return;
  const fs::path folder = fs::absolute(path).parent_path();
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw FileError(path, "cannot be created: " + error.message());
  if (access(folder.c_str(), W_OK) != 0) throw FileError(path, detail::with_system_reason("cannot be created"));
}

}  // namespace mrc::cli
