// Draws the pictures in docs/method.md, which has the commands.

#include <iostream>

#include "mrc/completion/completer.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/models/paper/inverter.hpp"
#include "mrc/png.hpp"
#include "mrc/prior/prior_file.hpp"
#include "mrc/shapes/degradation.hpp"
#include "mrc/shapes/furniture.hpp"
#include "mrc/shapes/plant.hpp"

namespace {

using namespace mrc;
using Xyz = std::vector<Point<float>>;
using Row = std::vector<cli::Panel>;

constexpr double dot = 2.2;
constexpr Colour pale{180, 180, 180}, purple{110, 20, 170};

Dots measured(Xyz cloud) { return {std::move(cloud), measured_colour, dot}; }
Dots generated(Xyz cloud) { return {std::move(cloud), added_colour, dot}; }
Dots truth(Xyz cloud) { return {std::move(cloud), truth_colour, dot}; }

Xyz download(const Clouds<Cpu>& cloud) {
  Xyz all = to_points(to_host(cloud.xyz));
  all.resize(cloud.view().length(0));
  return all;
}

Clouds<Cpu> upload(Tape<Cpu>& tape, const Xyz& cloud, Size at_least = 0) {
  std::vector<float> xyz;
  append_coordinates(xyz, cloud, std::max(at_least, std::ssize(cloud)));
  return {tape.upload(xyz.data(), std::ssize(xyz) / 3, 3)};
}

/// `count` equal runs of a cloud's points, in different colours.
std::vector<Dots> in_runs(const Xyz& cloud, Size count) {
  constexpr Colour colours[] = {measured_colour, added_colour,  {0, 150, 110},  {200, 90, 160},
                                {90, 190, 235},  {190, 40, 30}, {215, 195, 30}, {70, 70, 70}};
  std::vector<Dots> runs;
  runs.reserve(count);
  const Size size = std::ssize(cloud) / count;
  for (Size i = 0; i < count; ++i)
    runs.push_back({{cloud.begin() + i * size, cloud.begin() + (i + 1) * size}, colours[i % std::size(colours)], dot});
  return runs;
}

/// An evenly sampled shape, in the frame of a prior's networks.
Xyz evenly(Cpu& cpu, const Prior& prior, const std::vector<Point<double>>& dense, Size count) {
  const Xyz local = prior.placement().frame(prior.data.frame, bounds(dense)).enter(dense);
  return select(local, farthest_points(cpu, points(local), count));
}

Xyz scan_of(Cpu& cpu, const Xyz& shape, Random& random, const Degradation& how = {0, 1, 0, 0.002}) {
  return degrade(shape, spacing(cpu, shape), how, random).points;
}

void draw(const std::filesystem::path& path, Row row) {
  Xyz all;
  for (const cli::Panel& panel : row)
    for (const Dots& dots : panel.clouds) all.insert(all.end(), dots.cloud.begin(), dots.cloud.end());
  const Frame frame{bounds(all).centre(), 0.45 * bounds(all).diagonal()};
  for (cli::Panel& panel : row)
    for (Dots& dots : panel.clouds) dots.cloud = frame.enter(dots.cloud);
  cli::write_png(path, cli::contact_sheet(row, std::ssize(row), 220));
}

void draw_paper_model(Cpu& cpu, const Prior& prior, const std::filesystem::path& folder, Random random) {
  const Xyz shape = evenly(cpu, prior, furniture(random, 8192), prior.paper().model.points());
  const Xyz scan = scan_of(cpu, shape, random);
  Inverter inverter(cpu, prior);

  Row samples;
  while (samples.size() < 5)
    samples.push_back({"sample", {generated(inverter.draw(random.normals<float>(prior.paper().model.latent_size())))}});
  draw(folder / "samples.png", samples);

  inverter.start(scan);
  const Xyz start = inverter.result().cloud, last = inverter(scan).cloud;
  Row tree;
  for (const Size nodes : {2, 4, 8, 32}) tree.push_back({detail::join(nodes, " nodes"), in_runs(last, nodes)});
  draw(folder / "tree.png", tree);

  Tape tape(cpu);
  const Resolutions<Cpu> f = resolutions(upload(tape, start), most_resolutions);
  const Resolutions<Cpu> m = multi_resolution_mask(f, resolutions(upload(tape, scan), most_resolutions), 5);
  Row masks{{"scan", {measured(scan)}}};
  for (Size i = 0; i < most_resolutions; ++i)
    masks.push_back(
        {detail::join('M', i + 1, " in F", i + 1), {{download(f[i]), pale, dot}, generated(download(m[i]))}});
  draw(folder / "mask.png", masks);

  const Xyz first_stage = Inverter(cpu, prior, {.stages = {InversionSettings{}.stages.front()}})(scan).cloud;
  draw(folder / "inversion.png", {{"scan", {measured(scan)}},
                                  {"start", {generated(start)}},
                                  {"after stage 1", {generated(first_stage)}},
                                  {"after stage 4", {generated(last)}},
                                  {"truth", {truth(shape)}}});
}

Row patches_and_growth(Cpu& cpu, const Prior& prior, const Xyz& scan) {
  const CompactSettings& sizes = prior.compact().model;
  CompactModel model(cpu, sizes);
  model.parameters.load(*prior.weights);
  Tape tape(cpu);
  const Frame frame = Frame::around(bounds(scan));
  const auto placed = [&](const Clouds<Cpu>& cloud) {
    std::vector<Point<double>> outer;
    for (const Point<float>& point : download(cloud)) outer.push_back(frame.leave(point));
    return Frame{}.enter(outer);
  };
  const Clouds<Cpu> samples = farthest_points(upload(tape, frame.enter(scan), sizes.scan_points), sizes.scan_points);
  const Encoding<Cpu> code = model.encode(samples);
  const DecoderOutput<Cpu> growth = model.decode(code.latent, &code.patches);

  Row row{{"scan", {measured(scan)}},
          {"patches", in_runs(placed(knn(code.patches.centres, samples, sizes.patch_points)), sizes.patches)}};
  for (const auto& [level, name] : {std::pair{2, "tokens"}, {1, "twigs"}, {0, "leaves"}}) {
    const Xyz cloud = placed(growth.levels[level]);
    const auto of_patches = cloud.begin() + std::ssize(cloud) * sizes.nodes / (sizes.nodes + sizes.patches);
    const double diameter = dot + 1.5 * level;
    row.push_back({name,
                   {{{cloud.begin(), of_patches}, added_colour, diameter},
                    {{of_patches, cloud.end()}, measured_colour, diameter}}});
  }
  return row;
}

Row completion_stages(Cpu& cpu, const Prior& prior, const Xyz& scan, const Xyz& shape) {
  const Completion one_view = Completer(cpu, prior, CompletionSettings::preset(Preset::fast))(points(scan));
  const Completion result = Completer(cpu, prior)(points(scan));
  const Xyz consensus = Frame{}.enter(result.generated), output = Frame{}.enter(result.points);
  std::vector<Dots> by_confidence;
  by_confidence.reserve(consensus.size());
  for (std::size_t i = 0; i < consensus.size(); ++i)
    by_confidence.push_back({{consensus[i]}, mix(purple, added_colour, result.generated_confidences[i]), dot});
  return {{"one view", {generated(Frame{}.enter(one_view.generated))}},
          {"consensus", {generated(consensus)}},
          {"confidence", by_confidence},
          {"output", {measured(scan), generated({output.begin() + result.measured, output.end()})}},
          {"truth", {truth(shape)}}};
}

void draw_compact_model(Cpu& cpu, const Prior& prior, const std::filesystem::path& folder, Random random) {
  const Xyz shape = evenly(cpu, prior, plant(random, 8192, PlantForm::grass), 2048);
  const Xyz scan = scan_of(cpu, shape, random);
  draw(folder / "degradation.png", {{"complete", {truth(shape)}},
                                    {"one viewpoint", {measured(scan_of(cpu, shape, random, {0, 0, 0, 0}))}},
                                    {"occluded", {measured(scan)}},
                                    {"sparse, noisy", {measured(scan_of(cpu, shape, random, {0, 0, 1, 0.004}))}}});
  draw(folder / "decoder.png", patches_and_growth(cpu, prior, scan));
  draw(folder / "completion.png", completion_stages(cpu, prior, scan, shape));
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 4) throw std::invalid_argument("usage: draw_method PAPER_PRIOR PLANT_PRIOR FOLDER");
  Cpu cpu;
  draw_paper_model(cpu, load_prior(arguments[1]), arguments[3], Random(1));
  draw_compact_model(cpu, load_prior(arguments[2]), arguments[3], Random(4));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
