#pragma once

#include <array>
#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "mrc/io/cloud.hpp"
#include "mrc/io/file.hpp"
#include "mrc/io/npy_reader.hpp"
#include "mrc/io/npy_writer.hpp"
#include "mrc/io/ply_reader.hpp"
#include "mrc/io/ply_writer.hpp"
#include "mrc/io/text.hpp"

namespace mrc {
namespace detail {

struct CloudFormat {
  std::string_view extension;
  Cloud (*read)(const std::filesystem::path&);
  std::vector<Cloud> (*read_stack)(const std::filesystem::path&);  ///< Null if a file holds one cloud.
  void (*write)(std::ostream&, const Cloud&);
  bool keeps_fields;
};

inline constexpr std::array<CloudFormat, 2> cloud_formats{{
    {".ply", read_ply, nullptr, write_ply, true},
    {".npy", read_npy, read_npy_stack, write_npy, false},
}};

inline const CloudFormat* find_cloud_format(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  for (const CloudFormat& format : cloud_formats) {
    if (format.extension == extension) return &format;
  }
  return nullptr;
}

inline const CloudFormat& cloud_format(const std::filesystem::path& path) {
  if (const CloudFormat* format = find_cloud_format(path)) return *format;
  std::string supported;
  for (const CloudFormat& format : cloud_formats)
    supported.append(supported.empty() ? "" : ", ").append(format.extension);
  const std::string cause =
      path.has_extension() ? "unsupported extension " + excerpt(path.extension().string()) : "no extension";
  throw FileError(path, cause + "; the supported point cloud files are " + supported);
}

/// A mistyped name or a folder is the likelier mistake, so it is reported before a wrong extension.
inline const CloudFormat& input_cloud_format(const std::filesystem::path& path) {
  if (find_cloud_format(path) == nullptr) open_for_reading(path);
  return cloud_format(path);
}

}  // namespace detail

/// Whether the extension, in either case, is that of a supported format. The file need not exist.
inline bool is_cloud_file(const std::filesystem::path& path) { return detail::find_cloud_format(path) != nullptr; }

/// Throws a FileError that lists the supported extensions, unless `path` has one.
inline void check_cloud_extension(const std::filesystem::path& path) { detail::cloud_format(path); }

/// Whether write_cloud stores fields in a file of this name.
inline bool keeps_fields(const std::filesystem::path& path) {
  const detail::CloudFormat* format = detail::find_cloud_format(path);
  return format != nullptr && format->keeps_fields;
}

/// The finite points of a file, in its order, and at least one.
/// Throws FileError if the file is unreadable or damaged, has no finite point, or is a stack of several clouds.
inline Cloud read_cloud(const std::filesystem::path& path) { return detail::input_cloud_format(path).read(path); }

/// Every cloud of a shapes x points x 3 NPY stack, or the one cloud of any other file. Throws FileError.
inline std::vector<Cloud> read_clouds(const std::filesystem::path& path) {
  const detail::CloudFormat& format = detail::input_cloud_format(path);
  if (format.read_stack != nullptr) return format.read_stack(path);
  std::vector<Cloud> clouds;
  clouds.push_back(format.read(path));
  return clouds;
}

/// Writes the whole file or nothing. Coordinates are floats if that loses nothing, and doubles otherwise.
/// Throws FileError, also for a cloud with no points, and std::invalid_argument for a field of the wrong length.
inline void write_cloud(const std::filesystem::path& path, const Cloud& cloud) {
  const detail::CloudFormat& format = detail::cloud_format(path);
  if (cloud.points.empty()) throw FileError(path, "not written: the cloud has no points");
  for (const Field& field : cloud.fields) cloud.check_field(field);
  write_atomically(path, [&](std::ostream& stream) { format.write(stream, cloud); });
}

}  // namespace mrc
