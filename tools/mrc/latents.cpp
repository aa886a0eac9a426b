// mrc sample and mrc morph

#include "engine.hpp"
#include "inputs.hpp"
#include "outputs.hpp"

namespace mrc::cli {

ExitCode run(const DrawOptions& options) {
  const std::string stem = options.ends.empty() ? "sample" : "morph";
  const fs::path prior = find_prior(options.prior);
  Outputs outputs(options);
  outputs.protect(prior, "the prior");
  for (const fs::path& end : options.ends) outputs.protect(end, "an input");
  for (Size i = 0; i < options.count; ++i) outputs.claim(options.output / numbered(stem, i), "an output");

  const std::uint64_t seed = options.seed.value_or(0);
  const std::unique_ptr<Engine> engine = open_engine(options.device, options.threads);
  const Engine::Latents latents = engine->latents(load_prior(prior), {.up = options.up, .seed = seed});
  std::vector<LatentShape> ends;
  ends.reserve(options.ends.size());
  for (const fs::path& end : options.ends)
    ends.push_back(about_file(end, [&] { return latents.fit(read_measured(end, options)); }));
  for (Size i = 0; i < options.count; ++i) {
    Random random(seed, i);
    const double share = static_cast<double>(i) / static_cast<double>(options.count - 1);
    const LatentShape shape = ends.empty() ? latents.sample(random) : blend(ends[0], ends[1], share);
    write_new_cloud(options.output / numbered(stem, i), {latents.draw(shape)});
  }
  Console(options.quiet).note(std::format("{}: {} shapes", options.output.string(), options.count));
  return done;
}

}  // namespace mrc::cli
