#pragma once

// Each feature through the API, on the files that features.py makes. It times the command on the same ones.

#include <filesystem>
#include <functional>
#include <string>

#include "mrc/completion/trait_estimate.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/geometry/normals.hpp"
#include "mrc/io/cloud_file.hpp"
#include "rows.hpp"

namespace mrc::bench {

/// A row that reads `file` first, and then times what `prepare(cpu, cloud)` returns.
template <class Prepare>
void add_file_row(const std::string& feature, const std::filesystem::path& file, const Prepare& prepare) {
  add_row("feature/" + feature + '/' + file.filename().string(), [=](benchmark::State& state) {
    Cpu cpu;
    const Cloud cloud = read_cloud(file);
    time(state, cpu, std::function<void()>(prepare(cpu, cloud)));
  });
}

inline void add_scan_rows(const std::filesystem::path& file) {
  const Prior prior = load_prior(MRC_PRIORS_DIR "/plant.safetensors");
  for (const auto& [name, preset] :
       {std::pair{"fast", Preset::fast}, {"default", Preset::standard}, {"best", Preset::best}}) {
    add_file_row(name, file, [prior, settings = CompletionSettings::preset(preset)](Cpu& cpu, const Cloud& scan) {
      return [&, completer = std::make_shared<Completer<Cpu>>(cpu, prior, settings)] {
        (*completer)(points(scan.points));
      };
    });
  }
  add_file_row("traits", file, [prior](Cpu& cpu, const Cloud& scan) {
    return [&, completion = Completer(cpu, prior)(points(scan.points))] { estimate_traits(cpu, prior, completion); };
  });
  add_file_row("normals", file, [](Cpu& cpu, const Cloud& scan) { return [&] { normals(cpu, scan.points, {}); }; });
  add_file_row("eval", file, [prior](Cpu& cpu, const Cloud& scan) {
    const Frame frame = Frame::around(bounds(scan.points));
    return [&, output = frame.enter(Completer(cpu, prior)(points(scan.points)).points),
            truth = frame.enter(scan.points)] { accuracy(cpu, points(output), points(truth), 0.03); };
  });
}

inline void add_feature_rows(const std::filesystem::path& folder) {
  add_row("feature/load", [](benchmark::State& state) {
    Cpu cpu;
    time(state, cpu, [&] { const Completer completer(cpu, load_prior(MRC_PRIORS_DIR "/plant.safetensors")); });
  });
  add_row("feature/synth", [](benchmark::State& state) {
    Cpu cpu;
    Random random(0);
    time(state, cpu, [&] { farthest_points(cpu, points(Frame{}.enter(plant(random, Size{3} * 2048))), 2048); });
  });
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::filesystem::path& file = entry.path();
    if (!is_cloud_file(file)) continue;
    add_file_row("read", file, [file](Cpu& cpu, const Cloud&) { return [&] { read_cloud(file, cpu.threads()); }; });
    add_file_row("write", file, [copy = folder / "out" / file.filename()](Cpu&, const Cloud& cloud) {
      return [&] { write_cloud(copy, cloud); };
    });
    if (file.extension() == ".ply") add_scan_rows(file);
  }
}

}  // namespace mrc::bench
