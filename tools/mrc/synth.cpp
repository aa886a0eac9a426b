#include "console.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/geometry/farthest_points.hpp"
#include "mrc/geometry/spacing.hpp"
#include "mrc/io/cloud_file.hpp"
#include "mrc/shapes/carton.hpp"
#include "mrc/shapes/degradation.hpp"
#include "mrc/shapes/furniture.hpp"
#include "mrc/shapes/plant.hpp"
#include "paths.hpp"

namespace mrc::cli {
namespace {

/// Drawn three times too dense and then thinned, so that the points are evenly spread.
Cloud generate_shape(Cpu& cpu, const SynthOptions& options, Random& random) {
  const Size count = 3 * options.points;
  std::vector<Point<double>> dense;
  if (options.shape == "plant") {
    dense = options.form ? plant(random, count, *options.form) : plant(random, count);
  } else {
    dense = options.shape == "carton" ? carton(random, count) : furniture(random, count);
  }
  const std::vector<Point<float>> local = Frame{}.enter(dense);
  Cloud shape;
  for (const Index i : farthest_points(cpu, points(local), options.points))
    shape.append(Frame{{}, 1, options.up}.leave(local[i]));
  return shape;
}

Cloud scan_shape(Cpu& cpu, const SynthOptions& options, const Cloud& shape, Random& random) {
  check_cloud(shape.points);
  const Frame frame = Frame::around(bounds(shape.points), options.up);
  const std::vector<Point<float>> local = frame.enter(shape.points);
  const Degradation degradation{0, options.occluded, options.sparse, options.noise};
  Cloud scan;
  for (const Point<float>& point : degrade(local, spacing(cpu, local), degradation, random).points)
    scan.append(frame.leave(point));
  return scan;
}

}  // namespace

ExitCode run(const SynthOptions& options) {
  const bool given = options.shape == "scan";
  if (given == options.clouds.empty())
    throw UsageError("'mrc synth scan' needs clouds to scan, and the other shapes take none");
  if (options.form && options.shape != "plant") throw UsageError("--form is for plants");
  const std::vector<fs::path> sources = given ? list_clouds(options.clouds) : std::vector<fs::path>{options.shape};
  const auto path_of = [&](const char* folder, const fs::path& source, Size i) {
    return options.output / (options.scans ? folder : "") / numbered(source.stem().string(), i);
  };
  Outputs outputs;
  for (const fs::path& source : sources) outputs.protect(source, "an input");
  for (const fs::path& source : sources) {
    for (Size i = 0; i < options.count; ++i) {
      outputs.claim(path_of("scan", source, i), "the output for " + source.string());
      if (options.scans) outputs.claim(path_of("truth", source, i), "the copy of " + source.string());
    }
  }

  Cpu cpu(options.threads);
  Size written = 0;
  for (const fs::path& source : sources) {
    Cloud shape = given ? read_cloud(source) : Cloud{};
    for (Size i = 0; i < options.count; ++i) {
      Random random(options.seed.value_or(0), written++);
      if (!given) shape = generate_shape(cpu, options, random);
      if (given || options.scans)
        write_new_cloud(path_of("scan", source, i),
                        about_file(source, [&] { return scan_shape(cpu, options, shape, random); }));
      if (!given || options.scans) write_new_cloud(path_of("truth", source, i), shape);
    }
  }
  Console(options.quiet).note(detail::join(options.output.string(), ": ", written, given ? " scans" : " shapes"));
  return done;
}

}  // namespace mrc::cli
