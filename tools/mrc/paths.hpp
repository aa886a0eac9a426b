#pragma once

#include <vector>

#include "commands.hpp"
#include "mrc/cloud/cloud.hpp"
#include "mrc/io/stream/file.hpp"

namespace mrc::cli {

/// The paths, with each folder replaced by the cloud files in it, sorted by name. Throws FileError if it has none.
/// A folder's reports are not clouds, and nor is `except`.
std::vector<fs::path> list_clouds(const std::vector<fs::path>& paths, const fs::path& except = {});

/// A file that comes with the command, by its path from the folder above bin/.
fs::path installed(const fs::path& relative);

/// A shipped prior by name, or else the file.
fs::path find_prior(const fs::path& name);

/// As in "stem-0007.ply".
std::string numbered(const std::string& stem, Size number);

/// Checks, before anything is written, that no output would replace an input or another output.
class Outputs {
 public:
  void protect(const fs::path& path, const std::string& what);
  /// Throws UsageError if the file is already protected or claimed.
  void claim(const fs::path& path, const std::string& what);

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

/// Makes the folder for `path` and throws FileError if nothing can be written there, before long work is wasted.
void prepare_to_write(const fs::path& path);

/// Makes the folder too.
void write_new_cloud(const fs::path& path, const Cloud& cloud);

}  // namespace mrc::cli
