#pragma once

#include <array>
#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "mrc/io/kitti/reader.hpp"
#include "mrc/io/las/reader.hpp"
#include "mrc/io/las/writer.hpp"
#include "mrc/io/mesh/obj_reader.hpp"
#include "mrc/io/mesh/off_reader.hpp"
#include "mrc/io/mesh/stl_reader.hpp"
#include "mrc/io/npy/reader.hpp"
#include "mrc/io/npy/writer.hpp"
#include "mrc/io/pcd/reader.hpp"
#include "mrc/io/pcd/writer.hpp"
#include "mrc/io/ply/reader.hpp"
#include "mrc/io/ply/writer.hpp"
#include "mrc/io/table/reader.hpp"
#include "mrc/io/table/writer.hpp"

namespace mrc::detail {

/// What a format does not offer is null.
struct CloudFormat {
  std::string_view extension;
  Cloud (*read)(const std::filesystem::path&) = nullptr;
  std::vector<Cloud> (*read_stack)(const std::filesystem::path&) = nullptr;
  Mesh (*read_mesh)(const std::filesystem::path&) = nullptr;
  void (*write)(std::ostream&, const Cloud&) = nullptr;
  bool keeps_fields = false;
  bool keeps_words = false;
  bool keeps_crs = false;
  const char* missing_library = nullptr;  ///< Why this build cannot write it.
};

inline constexpr std::array<CloudFormat, 14> cloud_formats{{
    {.extension = ".ply", .read = read_ply, .read_mesh = read_ply_mesh, .write = write_ply, .keeps_fields = true},
    {.extension = ".npy", .read = read_npy, .read_stack = read_npy_stack, .write = write_npy},
    {.extension = ".pcd", .read = read_pcd, .write = write_pcd, .keeps_fields = true},
    {.extension = ".las", .read = read_las, .write = write_las, .keeps_fields = true, .keeps_crs = true},
    {.extension = ".laz",
     .read = read_las,
     .write = write_laz,
     .keeps_fields = true,
     .keeps_crs = true,
     .missing_library = has_laszip ? nullptr : laszip_missing},
    {.extension = ".xyz", .read = read_text_cloud, .write = write_xyz, .keeps_fields = true, .keeps_words = true},
    {.extension = ".txt", .read = read_text_cloud, .write = write_xyz, .keeps_fields = true, .keeps_words = true},
    {.extension = ".asc", .read = read_text_cloud, .write = write_xyz, .keeps_fields = true, .keeps_words = true},
    {.extension = ".csv", .read = read_text_cloud, .write = write_csv, .keeps_fields = true, .keeps_words = true},
    {.extension = ".pts", .read = read_pts, .write = write_pts},
    {.extension = ".bin", .read = read_kitti},
    {.extension = ".obj", .read_mesh = read_obj},
    {.extension = ".off", .read_mesh = read_off},
    {.extension = ".stl", .read_mesh = read_stl},
}};

inline const CloudFormat* find_cloud_format(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  for (const CloudFormat& format : cloud_formats) {
    if (format.extension == extension) return &format;
  }
  return nullptr;
}

[[noreturn]] inline void fail_on_extension(const std::filesystem::path& path, bool for_writing) {
  std::string supported;
  for (const CloudFormat& format : cloud_formats) {
    if (!for_writing || format.write != nullptr)
      supported.append(supported.empty() ? "" : ", ").append(format.extension);
  }
  const std::string extension = excerpt(path.extension().string());
  if (find_cloud_format(path) != nullptr)
    throw FileError(path, extension + " files are only read; write one of " + supported);
  const std::string cause = path.has_extension() ? "unsupported extension " + extension : "no extension";
  throw FileError(path, cause + "; the supported point cloud files are " + supported);
}

/// A mistyped name or a folder is the likelier mistake, so it is reported before a wrong extension.
inline const CloudFormat& input_cloud_format(const std::filesystem::path& path) {
  if (const CloudFormat* format = find_cloud_format(path)) return *format;
  open_for_reading(path);
  fail_on_extension(path, false);
}

inline const CloudFormat& output_cloud_format(const std::filesystem::path& path) {
  const CloudFormat* format = find_cloud_format(path);
  if (format == nullptr || format->write == nullptr) fail_on_extension(path, true);
  if (format->missing_library != nullptr) throw FileError(path, format->missing_library);
  return *format;
}

}  // namespace mrc::detail
