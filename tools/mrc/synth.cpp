#include <iomanip>

#include "console.hpp"
#include "mrc/io/cloud_file.hpp"
#include "mrc/shapes/carton.hpp"
#include "mrc/shapes/scanner.hpp"
#include "paths.hpp"

namespace mrc::cli {

ExitCode run(const SynthOptions& options) {
  const auto write = [](const fs::path& path, const Cloud& cloud) {
    prepare_to_write(path);
    write_cloud(path, cloud);
  };
  for (Size i = 0; i < options.count; ++i) {
    Random random(options.seed.value_or(0), i);
    const Cloud shape{carton(random, options.points)};
    const std::string name = detail::join(options.shape, '-', std::setfill('0'), std::setw(4), i, ".ply");
    write(options.scans ? options.output / "truth" / name : options.output / name, shape);
    if (!options.scans) continue;
    Cloud scan;
    const double radius = 1.5 * bounds(shape.points).diagonal() / std::sqrt(options.points);
    for (const Index seen : visible_points(shape.points, Viewpoint::random(random), radius))
      scan.append(shape.points[seen]);
    write(options.output / "scan" / name, scan);
  }
  Console(options.quiet).note(detail::join(options.output.string(), ": ", options.count, " shapes"));
  return done;
}

}  // namespace mrc::cli
