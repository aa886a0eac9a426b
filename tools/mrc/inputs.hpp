#pragma once

// Which files a run reads.

#include <set>

#include "console.hpp"
#include "mrc/scene/measured.hpp"
#include "paths.hpp"

namespace mrc::cli {

struct Input {
  fs::path path;
  fs::path name;  ///< From the folder that the user gave, so that an output folder can mirror it.
};

/// Whether the file is a CSV report, which a folder of scans may hold without its being one.
inline bool looks_like_report(const fs::path& path) {
  std::string start = start_of(path, 64);
  std::erase_if(start, [](char c) { return c < 'a' || c > 'z'; });  // A spreadsheet may have saved it anew.
  return start.starts_with("scanoutputstatus");
}

/// Finds the cloud files in folders. What cannot be read is listed too, to fail alone when its turn comes.
class CloudLister {
 public:
  /// The files and folders in `except` are no inputs.
  explicit CloudLister(const CommonOptions& options, const std::vector<fs::path>& except = {})
      : options_(options), except_(std::from_range, except | std::views::transform(identity)) {}

  /// The paths, with each folder replaced by its clouds in order of name. Throws FileError if a folder has none.
  std::vector<Input> operator()(const std::vector<fs::path>& paths) {
    std::vector<Input> inputs;
    for (const fs::path& path : paths) {
      if (!is_folder(path)) {
        inputs.push_back({path, path.filename()});
        continue;
      }
      has_subfolders_ = false;
      const std::vector<Input> found = search(path, {}, {identity(path)});
      const char* hint = "has subfolders, which only --recursive searches";
      if (found.empty())
        throw FileError(path, std::string("the folder has no point cloud files") +
                                  (has_subfolders_ ? std::string("; it ") + hint : ""));
      if (has_subfolders_) Console(options_.quiet).note(path.string() + ' ' + hint);
      inputs.append_range(found);
    }
    return inputs;
  }

 private:
  /// `above` has the folders on the way here, so that a link back to one ends.
  std::vector<Input> search(const fs::path& folder, const fs::path& name, const std::set<fs::path>& above) {
    std::error_code error;
    const std::set<fs::path> entries(fs::directory_iterator(folder, error), {});
    if (error && name.empty()) throw FileError(folder, "cannot be read: " + error.message());
    if (error) return {{folder, name}};
    std::vector<Input> found;
    for (const fs::path& path : entries) {
      const bool hidden = path.filename().string().starts_with('.');  // Such as macOS's "._scan.ply".
      if (hidden || except_.contains(identity(path)) || above.contains(identity(path))) continue;
      if (!is_folder(path)) {
        if (is_cloud_file(path) && !looks_like_report(path)) found.push_back({path, name / path.filename()});
      } else if (path.extension() == training_log_extension) {
        continue;
      } else if (options_.recursive) {
        std::set<fs::path> way = above;
        way.insert(identity(path));
        found.append_range(search(path, name / path.filename(), way));
      } else {
        has_subfolders_ = true;
      }
    }
    return found;
  }

  const CommonOptions& options_;
  std::set<fs::path> except_;
  bool has_subfolders_ = false;
};

/// One cloud; of a mesh, points on its surface.
inline Cloud read_shape(const fs::path& path, const CommonOptions& options) {
  std::vector<Cloud> clouds = read_clouds(path, {}, options.reading);
  if (clouds.size() > 1)
    throw FileError(path, std::format("it is a stack of {} clouds, not one; see --depth-image", clouds.size()));
  return std::move(clouds.front());
}

inline std::vector<Point<double>> read_measured(const fs::path& path, const CommonOptions& options,
                                                bool with_added = false) {
  return about_file(path, [&] { return measured_points(read_shape(path, options), with_added); });
}

}  // namespace mrc::cli
