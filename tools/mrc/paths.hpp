#pragma once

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

inline constexpr std::string_view training_log_extension = ".training";

// These four never throw, so that one broken link or closed folder does not end a batch.

inline bool is_folder(const fs::path& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

/// 0 for all but a regular file.
inline std::uintmax_t size_of(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  return error ? 0 : size;
}

inline std::string start_of(const fs::path& path, std::uintmax_t bytes) {
  std::string start(std::min(bytes, size_of(path)), '\0');
  if (!start.empty()) std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start;
}

/// The same for every way to a file, whether or not it exists.
inline fs::path identity(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error), resolved = fs::weakly_canonical(absolute, error);
  return error ? absolute : (resolved / "").parent_path();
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

}  // namespace mrc::cli
