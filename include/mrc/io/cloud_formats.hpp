#pragma once

#include <array>
#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>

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

/// What a format can hold besides the points.
enum Holds : std::uint8_t {
  holds_fields = 1,
  holds_words = 2,
  holds_crs = 4,
  holds_faces = 8,
  holds_comments = 16,
  holds_viewpoint = 32
};

using CloudReader = Cloud (*)(FileReader&, const ReadSettings&);

struct CloudFormat {
  std::string_view extension;
  CloudReader read;
  void (*write)(std::ostream&, const Cloud&) = nullptr;
  int holds = 0;
  bool (*has_mark)(FileReader&) = nullptr;
  const char* missing_library = nullptr;  ///< Why this build cannot write it.
};

inline constexpr CloudReader read_text_cloud = read_text<TextKind::cloud>;

inline constexpr std::array<CloudFormat, 14> cloud_formats{{
    {".ply", read_ply, write_ply, holds_fields | holds_faces | holds_comments, has_ply_mark},
    {".npy", read_npy, write_npy},
    {".pcd", read_pcd, write_pcd, holds_fields | holds_viewpoint, has_pcd_mark},
    {".las", read_las, write_las, holds_fields | holds_crs, has_las_mark},
    {".laz", read_las, write_laz, holds_fields | holds_crs, has_las_mark, has_laszip ? nullptr : laszip_missing},
    {".xyz", read_text_cloud, write_xyz, holds_fields | holds_words},
    {".txt", read_text_cloud, write_xyz, holds_fields | holds_words},
    {".asc", read_text_cloud, write_xyz, holds_fields | holds_words},
    {".csv", read_text_cloud, write_csv, holds_fields | holds_words},
    {".pts", read_text<TextKind::pts>, write_pts},
    {".bin", read_kitti},
    {".obj", read_obj},
    {".off", read_off},
    {".stl", read_stl},
}};

inline const CloudFormat* find_cloud_format(const std::filesystem::path& path) {
  const auto* format = std::ranges::find(cloud_formats, extension_of(path), &CloudFormat::extension);
  return format == cloud_formats.end() ? nullptr : format;
}

inline bool holds(const std::filesystem::path& path, Holds what) {
  const CloudFormat* format = find_cloud_format(path);
  return format != nullptr && (format->holds & what) != 0;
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
