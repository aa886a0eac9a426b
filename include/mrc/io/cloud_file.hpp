#pragma once

#include <algorithm>
#include <filesystem>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "mrc/cloud/triangulate.hpp"
#include "mrc/io/cloud_formats.hpp"

namespace mrc {
namespace detail {

/// What follows every format's reader.
inline Cloud checked(const FileReader& reader, Cloud cloud, std::string_view which = "") {
  if (cloud.points.empty()) reader.fail("the cloud has no points");
  check_point_count(reader, std::max(cloud.size(), std::ssize(cloud.faces.corners)));
  if (std::ranges::any_of(cloud.faces.corners, [&](Index row) { return row < 0 || row >= cloud.size(); }))
    reader.fail("truncated or damaged: a face uses a vertex that is not among the file's ", cloud.size());
  drop_non_finite(cloud);
  if (cloud.points.empty()) reader.fail(which, "all ", cloud.dropped, " points have a NaN or infinite coordinate");
  return cloud;
}

inline Cloud read_with(CloudReader read, const std::filesystem::path& path, const ReadSettings& settings) {
  FileReader reader(path);
  return checked(reader, read(reader, settings));
}

}  // namespace detail

/// How read_clouds turns a mesh into a cloud.
struct MeshSampling {
  Size points = 16384;
  std::uint64_t seed = 0;
};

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
inline bool keeps_fields(const std::filesystem::path& path) { return detail::holds(path, detail::holds_fields); }

/// Whether a file of this name stores the words of a field, and not only their numbers.
inline bool keeps_words(const std::filesystem::path& path) { return detail::holds(path, detail::holds_words); }

/// Whether the cloud has a coordinate reference system that a file of this name cannot hold.
inline bool loses_crs(const std::filesystem::path& path, const Cloud& cloud) {
  return cloud.las && !detail::holds(path, detail::holds_crs) &&
         std::ranges::contains(cloud.las->records, std::string("LASF_Projection"), &LasRecord::user);
}

/// The finite points of a file, or vertices of a mesh, in its order, and at least one. LAZ is decoded on `threads`
/// threads, and 0 means one per core.
/// Throws FileError if the file is unreadable or damaged, has no finite point, or is a stack of several clouds.
inline Cloud read_cloud(const std::filesystem::path& path, int threads = 1) {
  return detail::read_with(detail::input_cloud_format(path).read, path, {threads});
}

/// As read_cloud, but delimited text may give only x and y, as a table of stems does; z is then 0.
inline Cloud read_positions(const std::filesystem::path& path) {
  if (detail::input_cloud_format(path).read != detail::read_text_cloud) return read_cloud(path);
  return detail::read_with(detail::read_text<detail::TableReader::Kind::map>, path, {});
}

/// Every cloud of a shapes x points x 3 NPY stack, or what read_cloud gives for any other file. Throws FileError.
inline std::vector<Cloud> read_stored_clouds(const std::filesystem::path& path, int threads = 1) {
  std::vector<Cloud> clouds;
  if (detail::extension_of(path) != ".npy") {
    clouds.push_back(read_cloud(path, threads));
    return clouds;
  }
  detail::FileReader reader(path);
  std::vector<Cloud> stack = detail::NpyReader(reader).read_all();
  for (Cloud& cloud : stack) {
    const std::string which = stack.size() > 1 ? detail::join("cloud ", clouds.size(), " of the stack: ") : "";
    clouds.push_back(detail::checked(reader, std::move(cloud), which));
  }
  return clouds;
}

/// As read_stored_clouds, but a mesh gives points drawn uniformly from its surface, without fields. Throws FileError.
inline std::vector<Cloud> read_clouds(const std::filesystem::path& path, const MeshSampling& sampling = {}) {
  detail::require(sampling.points > 0, "read_clouds: expected a positive number of points, got ", sampling.points);
  std::vector<Cloud> clouds = read_stored_clouds(path);
  if (clouds.front().faces.size() == 0) return clouds;
  const Mesh mesh = triangulate(clouds.front());
  if (!std::isnormal(mesh.area())) throw FileError(path, "the mesh's faces have no area");
  Random random(sampling.seed);
  return {Cloud{sample_mesh(mesh, random, sampling.points)}};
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
