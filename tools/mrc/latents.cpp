// mrc sample and mrc morph

#include "console.hpp"
#include "engine.hpp"
#include "mrc/io/cloud_file.hpp"
#include "paths.hpp"

namespace mrc::cli {
namespace {

/// Writes the shapes that shape(latents, i) gives for i in [0, count).
template <class Shape>
ExitCode write_shapes(const DrawOptions& options, const std::string& stem, Outputs outputs, const Shape& shape) {
  const fs::path prior = find_prior(options.prior);
  outputs.protect(prior, "the prior");
  for (Size i = 0; i < options.count; ++i) outputs.claim(options.output / numbered(stem, i), "an output");
  const std::unique_ptr<Engine> engine = open_engine(options);
  const Engine::Latents latents = engine->latents(load_prior(prior), {.up = options.up});
  for (Size i = 0; i < options.count; ++i)
    write_new_cloud(options.output / numbered(stem, i), {latents.draw(shape(latents, i))});
  Console(options.quiet).note(detail::join(options.output.string(), ": ", options.count, " shapes"));
  return done;
}

}  // namespace

ExitCode run(const SampleOptions& options) {
  return write_shapes(options, "sample", {}, [&](const Engine::Latents& latents, Size i) {
    Random random(options.seed.value_or(0), i);
    return latents.sample(random);
  });
}

ExitCode run(const MorphOptions& options) {
  Outputs outputs;
  for (const fs::path& end : options.ends) outputs.protect(end, "an input");
  std::vector<LatentShape> ends;
  return write_shapes(options, "morph", outputs, [&](const Engine::Latents& latents, Size i) {
    while (ends.size() < options.ends.size()) {
      const fs::path& path = options.ends[ends.size()];
      ends.push_back(about_file(path, [&] { return latents.fit(read_cloud(path).points); }));
    }
    return blend(ends[0], ends[1], static_cast<double>(i) / static_cast<double>(options.count - 1));
  });
}

}  // namespace mrc::cli
