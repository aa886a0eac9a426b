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
  if (!cloud.faces.fit(cloud.size()))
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

/// What a file of this name would not have of the cloud, or of the file that it came from: each as a noun phrase.
inline std::vector<std::string> losses(const std::filesystem::path& path, const Cloud& cloud) {
  std::vector<std::string> lost;
  const bool is_pts = detail::extension_of(path) == ".pts";
  const std::optional<ColourFields> colour = is_pts ? find_colour(cloud) : std::nullopt;
  for (const Field& field : cloud.fields) {
    const bool is_colour = colour && std::ranges::contains(colour->channels, &field);
    if (!keeps_fields(path) && !is_colour && !(is_pts && field.name == "intensity")) {
      lost.push_back("the field " + detail::excerpt(field.name));
    } else if (!field.words.empty() && !keeps_words(path)) {
      lost.push_back("the words of " + detail::excerpt(field.name));
    }
  }
  if (colour && !colour->is_8_bit()) lost.emplace_back("colours finer than 8 bits");
  if (loses_crs(path, cloud)) lost.emplace_back("the coordinate reference system");
  const bool keeps_faces = detail::holds(path, detail::holds_faces) && cloud.faces.fit(cloud.size());
  if (cloud.faces.size() > 0 && !keeps_faces) lost.emplace_back("the faces");
  if (!cloud.comments.empty() && !detail::holds(path, detail::holds_comments)) lost.emplace_back("the comments");
  if (cloud.viewpoint && !detail::holds(path, detail::holds_viewpoint)) lost.emplace_back("the viewpoint");
  lost.append_range(cloud.unread);
  return lost;
}

/// Whether the file has the mark of write_cloud, and still the points and fields that it counts. Text and NPY have no
/// place for one. False also for a file that is missing or damaged.
inline bool written_by_mrc(const std::filesystem::path& path) {
  const detail::CloudFormat* format = detail::find_cloud_format(path);
  if (format == nullptr || format->has_mark == nullptr) return false;
  try {
    detail::FileReader reader(path);
    return format->has_mark(reader);
  } catch (const FileError&) {
    return false;
  }
}

/// The finite points of a file, or vertices of a mesh, in its order, and at least one. Throws FileError if the file is
/// unreadable, damaged or ambiguous, has no finite point, is in degrees, or is a stack of several clouds.
inline Cloud read_cloud(const std::filesystem::path& path, const ReadSettings& settings) {
  return detail::read_with(detail::input_cloud_format(path).read, path, settings);
}

inline Cloud read_cloud(const std::filesystem::path& path, int threads = 1) {
  return read_cloud(path, ReadSettings{threads});
}

/// As read_cloud, but delimited text may give only x and y, as a table of stems does; z is then 0.
inline Cloud read_positions(const std::filesystem::path& path, const ReadSettings& settings = {}) {
  if (detail::input_cloud_format(path).read != detail::read_text_cloud) return read_cloud(path, settings);
  return detail::read_with(detail::read_text<detail::TextKind::map>, path, settings);
}

/// Every cloud of a shapes x points x 3 NPY stack, or what read_cloud gives for any other file. Throws FileError.
inline std::vector<Cloud> read_stored_clouds(const std::filesystem::path& path, const ReadSettings& settings) {
  std::vector<Cloud> clouds;
  if (detail::extension_of(path) != ".npy") {
    clouds.push_back(read_cloud(path, settings));
    return clouds;
  }
  detail::FileReader reader(path);
  std::vector<Cloud> stack = detail::NpyReader(reader, settings).read_all();
  for (Cloud& cloud : stack) {
    const std::string which = stack.size() > 1 ? detail::join("cloud ", clouds.size(), " of the stack: ") : "";
    clouds.push_back(detail::checked(reader, std::move(cloud), which));
  }
  return clouds;
}

inline std::vector<Cloud> read_stored_clouds(const std::filesystem::path& path, int threads = 1) {
  return read_stored_clouds(path, ReadSettings{threads});
}

/// As read_stored_clouds, but a mesh gives points drawn uniformly from its surface, without fields. Throws FileError.
inline std::vector<Cloud> read_clouds(const std::filesystem::path& path, const MeshSampling& sampling = {},
                                      const ReadSettings& settings = {}) {
  detail::require(sampling.points > 0, "read_clouds: expected a positive number of points, got ", sampling.points);
  std::vector<Cloud> clouds = read_stored_clouds(path, settings);
  if (clouds.front().faces.size() == 0) return clouds;
  const Mesh mesh = triangulate(clouds.front());
  if (!std::isnormal(mesh.area())) throw FileError(path, "the mesh's faces have no area");
  Random random(sampling.seed);
  return {Cloud{sample_mesh(mesh, random, sampling.points)}};
}

/// Writes the whole file or nothing. Coordinates are exact, except that LAS and LAZ round them to a grid, and PLY and
/// PCD to float where that keeps their digits. Colours take the format's own range. Throws FileError, also for a cloud
/// with no points, and std::invalid_argument for a field of the wrong length.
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
