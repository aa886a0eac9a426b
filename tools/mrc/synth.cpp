#include "inputs.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/shapes/carton.hpp"
#include "mrc/shapes/furniture.hpp"
#include "mrc/shapes/synthesis.hpp"
#include "outputs.hpp"

namespace mrc::cli {

ExitCode run(const SynthOptions& options) {
  const bool given = options.shape == "scan";
  if (given == options.clouds.empty())
    throw UsageError("'mrc synth scan' needs clouds to scan, and the other shapes take none");
  if (options.form && options.shape != "plant") throw UsageError("--form is for plants");
  std::vector<Input> sources = CloudLister(options, {options.output})(options.clouds);
  if (!given) sources.push_back({options.shape, options.shape});
  const auto path_of = [&](const char* folder, const Input& source, Size i) {
    return options.output / (options.scans ? folder : "") / numbered(fs::path(source.name).replace_extension(), i);
  };
  Outputs outputs(options);
  for (const Input& source : sources) outputs.protect(source.path, "an input");
  for (const Input& source : sources) {
    for (Size i = 0; i < options.count; ++i) {
      outputs.claim(path_of("scan", source, i), "the output for " + source.path.string());
      if (options.scans) outputs.claim(path_of("truth", source, i), "the copy of " + source.path.string());
    }
  }

  Cpu cpu(options.threads);
  Size written = 0;
  for (const Input& source : sources) {
    Cloud shape = given ? read_shape(source.path, options) : Cloud{};
    std::vector<Point<double>> surface = select(shape.points, measured_rows(shape));
    if (const auto flaw = flaw_of(surface); given && flaw) throw FileError(source.path, *flaw);
    for (Size i = 0; i < options.count; ++i) {
      Random random(options.seed.value_or(0), written++);
      const auto draw = [&](Size count) -> LabelledShape {
        if (options.shape == "plant")
          return options.form ? labelled_plant(random, count, *options.form) : labelled_plant(random, count);
        return {options.shape == "carton" ? carton(random, count) : furniture(random, count)};
      };
      if (!given) shape = even_shape(cpu, draw, options.points, options.up);
      if (!given) surface = shape.points;
      if (given || options.scans)
        write_new_cloud(path_of("scan", source, i),
                        {scan_shape(cpu, surface, options.degradation, random, options.up)});
      if (!given || options.scans) write_new_cloud(path_of("truth", source, i), shape);
    }
  }
  Console(options.quiet).note(std::format("{}: {} {}", options.output.string(), written, given ? "scans" : "shapes"));
  return done;
}

}  // namespace mrc::cli
