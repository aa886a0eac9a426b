#pragma once

#include <vector>

#include "commands.hpp"

namespace mrc::cli {

/// The paths, with each folder replaced by the cloud files in it, sorted by name. Throws FileError if it has none.
std::vector<fs::path> list_clouds(const std::vector<fs::path>& paths);

/// One spelling for all the ways to name a file, whether or not it exists.
fs::path identity(const fs::path& path);

/// Makes the folder for `path` and throws FileError if nothing can be written there, before long work is wasted.
void prepare_to_write(const fs::path& path);

}  // namespace mrc::cli
