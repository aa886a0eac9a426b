#pragma once

#include <algorithm>
#include <filesystem>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "mrc/cloud/cloud.hpp"
#include "mrc/core/thread_pool.hpp"
#include "mrc/io/cloud_formats.hpp"
#include "mrc/io/mesh/mesh.hpp"
#include "mrc/io/stream/coordinates.hpp"
#include "mrc/io/stream/file.hpp"

namespace mrc {

/// Whether the extension, in either case, is that of a format that is read. The file need not exist.
inline bool is_cloud_file(const std::filesystem::path& path) { return detail::find_cloud_format(path) != nullptr; }

/// Whether this build writes the format of that extension.
inline bool can_write_cloud(const std::filesystem::path& path) {
  const detail::CloudFormat* format = detail::find_cloud_format(path);
  return format != nullptr && format->write != nullptr && format->missing_library == nullptr;
}

/// Throws a FileError that says why, unless can_write_cloud(path).
inline void check_cloud_extension(const std::filesystem::path& path) { detail::output_cloud_format(path); }

/// Whether write_cloud stores every field in a file of this name.
inline bool keeps_fields(const std::filesystem::path& path) {
  const detail::CloudFormat* format = detail::find_cloud_format(path);
  return format != nullptr && format->keeps_fields;
}

/// Whether a file of this name stores the words of a field, and not only their numbers.
inline bool keeps_words(const std::filesystem::path& path) {
  const detail::CloudFormat* format = detail::find_cloud_format(path);
  return format != nullptr && format->keeps_words;
}

/// Whether the cloud has a coordinate reference system that a file of this name cannot hold.
inline bool loses_crs(const std::filesystem::path& path, const Cloud& cloud) {
  const detail::CloudFormat* format = detail::find_cloud_format(path);
  if (!cloud.las || (format != nullptr && format->keeps_crs)) return false;
  const auto is_crs = [](const LasRecord& record) { return record.user == "LASF_Projection"; };
  return std::any_of(cloud.las->records.begin(), cloud.las->records.end(), is_crs);
}

/// The finite points of a file, or vertices of a mesh, in its order, and at least one. LAZ is decoded on `threads`
/// threads, and 0 means one per core.
/// Throws FileError if the file is unreadable or damaged, has no finite point, or is a stack of several clouds.
inline Cloud read_cloud(const std::filesystem::path& path, int threads = 1) {
  const detail::CloudFormat& format = detail::input_cloud_format(path);
  if (format.read == detail::read_las) return detail::LasReader(path).read(thread_count(threads));
  if (format.read != nullptr) return format.read(path);
  Cloud vertices = format.read_mesh(path).vertices;
  detail::keep_finite_points(path, vertices);
  return vertices;
}

/// As read_cloud, but delimited text may give only x and y, as a table of stems does; z is then 0.
inline Cloud read_positions(const std::filesystem::path& path) {
  return detail::input_cloud_format(path).read == detail::read_text_cloud ? detail::read_map(path) : read_cloud(path);
}

/// Every cloud of a shapes x points x 3 NPY stack, or what read_cloud gives for any other file. Throws FileError.
inline std::vector<Cloud> read_stored_clouds(const std::filesystem::path& path, int threads = 1) {
  const detail::CloudFormat& format = detail::input_cloud_format(path);
  if (format.read_stack != nullptr) return format.read_stack(path);
  std::vector<Cloud> clouds;
  clouds.push_back(read_cloud(path, threads));
  return clouds;
}

/// As read_stored_clouds, but a mesh gives points drawn uniformly from its surface, without fields. Throws FileError.
inline std::vector<Cloud> read_clouds(const std::filesystem::path& path, const MeshSampling& sampling = {}) {
  detail::require(sampling.points > 0, "read_clouds: expected a positive number of points, got ", sampling.points);
  const detail::CloudFormat& format = detail::input_cloud_format(path);
  if (format.read_mesh == nullptr) return read_stored_clouds(path);
  detail::Mesh mesh = format.read_mesh(path);
  std::vector<Cloud> clouds;
  clouds.push_back(mesh.triangles.empty() ? std::move(mesh.vertices) : detail::sample_mesh(path, mesh, sampling));
  detail::keep_finite_points(path, clouds.front());
  return clouds;
}

/// Writes the whole file or nothing. Coordinates are exact, except that LAS and LAZ round them to a grid, and PCD to
/// float if that moves none by more than a millionth of the cloud's extent.
/// Throws FileError, also for a cloud with no points, and std::invalid_argument for a field of the wrong length.
inline void write_cloud(const std::filesystem::path& path, const Cloud& cloud) {
  const detail::CloudFormat& format = detail::output_cloud_format(path);
  if (cloud.points.empty()) throw FileError(path, "not written: the cloud has no points");
  for (const Field& field : cloud.fields) cloud.check_field(field);
  try {
    write_atomically(path, [&](std::ostream& stream) { format.write(stream, cloud); });
  } catch (const detail::Unwritable& cause) {
    throw FileError(path, std::string("not written: ") + cause.what());
  }
}

}  // namespace mrc
