#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <functional>
#include <random>
#include <string>
#include <system_error>

#include "mrc/core/error.hpp"
#include "mrc/io/stream/text.hpp"

namespace mrc {

/// A file that cannot be read or written. The message is "PATH: cause".
class FileError : public Error {
 public:
  FileError(const std::filesystem::path& path, const std::string& cause) : Error(path.string() + ": " + cause) {}
};

namespace detail {

/// Thrown by a writer, which does not know the path, for a cloud that its format cannot hold.
class Unwritable : public Error {
 public:
  using Error::Error;
};

inline std::string extension_of(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

/// Streams keep no reason for a failure, but the system call under them leaves one in errno.
inline std::string with_system_reason(const std::string& failure) {
  return errno == 0 ? failure : failure + ": " + std::generic_category().message(errno);
}

/// Errors name `shown_path`, because the name of a temporary file means nothing to the user.
inline void write_and_close(const std::filesystem::path& path, const std::filesystem::path& shown_path,
                            const std::function<void(std::ostream&)>& write) {
  errno = 0;
  std::ofstream stream(path, std::ios::binary);
  if (!stream) throw FileError(shown_path, with_system_reason("cannot be created"));
  stream.imbue(std::locale::classic());
  write(stream);
  stream.close();
  if (!stream) throw FileError(shown_path, with_system_reason("cannot be written"));
}

/// Hidden and without a cloud's extension, so that a batch over the folder never takes it for an input.
inline std::filesystem::path temporary_beside(const std::filesystem::path& target) {
  std::random_device entropy;
  return target.parent_path() / join(".mrc-", entropy(), '-', entropy(), ".tmp");
}

}  // namespace detail

/// Opens a file in binary mode. Throws FileError if it is missing, a folder, a pipe or device, unreadable or empty.
inline std::ifstream open_for_reading(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) throw FileError(path, "no such file");
  if (error) throw FileError(path, "cannot be read: " + error.message());
  if (fs::is_directory(status)) throw FileError(path, "is a folder, not a file");
  if (!fs::is_regular_file(status)) throw FileError(path, "is a pipe or device, not a file");

  errno = 0;
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw FileError(path, detail::with_system_reason("cannot be read"));
  if (fs::file_size(path, error) == 0) throw FileError(path, "the file is empty");
  return stream;
}

/// Puts what `write` produces at `path`, whole or not at all: after any failure an existing file is as it was.
/// An existing file keeps its permissions, and a link to one stays a link. A pipe or device is written directly.
/// Throws FileError, or whatever `write` throws.
inline void write_atomically(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::file_status existing = fs::status(path, error);
  if (fs::is_directory(existing)) throw FileError(path, "is a folder, not a file");
  if (fs::is_other(existing)) return detail::write_and_close(path, path, write);

  const fs::path target = fs::exists(existing) ? fs::canonical(path, error) : path;
  if (target.empty()) throw FileError(path, "cannot be created: " + error.message());
  const fs::path temporary = detail::temporary_beside(target);
  try {
    detail::write_and_close(temporary, path, [&](std::ostream& stream) {
      // Not checked: some file systems have no permissions.
      if (fs::exists(existing)) fs::permissions(temporary, existing.permissions(), error);
      write(stream);
    });
    fs::rename(temporary, target, error);
    if (error) throw FileError(path, "cannot be written: " + error.message());
  } catch (...) {
    fs::remove(temporary, error);
    throw;
  }
}

}  // namespace mrc
