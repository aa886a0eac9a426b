// How right the measurements are, on generated shapes whose truth is known. It prints the rows of the docs' tables.

#include <algorithm>
#include <cstdio>
#include <print>
#include <vector>

#include "mrc/cpu/cpu.hpp"
#include "mrc/geometry/stems.hpp"
#include "mrc/geometry/traits.hpp"
#include "mrc/shapes/plant.hpp"
#include "mrc/shapes/scanner.hpp"
#include "mrc/shapes/solids.hpp"

namespace mrc::bench {
namespace {

using detail::procedural::Surface;
using Shape = std::vector<Point<double>>;

constexpr int plants = 40;

double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[std::lround(share * static_cast<double>(values.size() - 1))];
}

Surface young_plant(Random& random, int number) {
  return detail::procedural::plant_surface(random, static_cast<PlantForm>(number % 4));
}

struct Sampling {
  Size points;
  double noise = 0;     ///< In diagonals.
  bool uneven = false;  ///< One half keeps only an eighth of its points.
};

/// The measured areas, in % of the mesh's.
detail::Areas measured_shares(Cpu& cpu, const Surface& mesh, Sampling sampling, Random& random) {
  const Box box = bounds(mesh.sample(random, 20'000));
  const Frame frame{box.centre(), 0.55 * box.longest_side()};
  detail::CoverageGrid shadow;
  mesh.for_each_triangle([&](auto... corners) {
    const auto from_above = [&](const Point<float>& local) { return std::array{local[0], local[1]}; };
    shadow.add({from_above(frame.enter(Point<double>{corners.x, corners.y, corners.z}))...});
  });

  Shape cloud = mesh.sample(random, sampling.points);
  if (sampling.uneven)
    std::erase_if(cloud, [&](const auto& p) { return p[0] < box.centre()[0] && random.below(8) > 0; });
  for (Point<double>& point : cloud) {
    for (double& coordinate : point) coordinate += sampling.noise * box.diagonal() * random.normal();
  }
  const Traits traits = measure_traits(cpu, cloud);
  return {100 * traits.surface_area / mesh.area(),
          100 * traits.projected_area / (shadow.area() * frame.radius * frame.radius)};
}

void print_areas(Cpu& cpu, Sampling sampling) {
  std::vector<double> surfaces, projections;
  for (int i = 0; i < plants; ++i) {
    Random random(5, i);
    const detail::Areas shares = measured_shares(cpu, young_plant(random, i), sampling, random);
    surfaces.push_back(shares.surface);
    projections.push_back(shares.projected);
  }
  std::print("| {}{} | {:g}% |", sampling.points, sampling.uneven ? ", uneven" : "", 100 * sampling.noise);
  for (const std::vector<double>& shares : {surfaces, projections})
    std::print(" {:.0f} ({:.0f} to {:.0f}) |", percentile(shares, 0.5), percentile(shares, 0.1),
               percentile(shares, 0.9));

  Surface box;
  add_box(box, detail::procedural::Pose{}.rolled(0.6), {1, 0.6, 0.4});
  Random random(6);
  const detail::Areas shares = measured_shares(cpu, box, sampling, random);
  std::println(" {:.0f} | {:.0f} |", shares.surface, shares.projected);
}

/// Adds 1% of specks to each plant, in a cube of `side` times its longest side.
void print_specks(Cpu& cpu, double side) {
  constexpr Size size = 2000, specks = size / 100;
  std::vector<double> changes, unfiltered;
  double found = 0;
  for (int i = 0; i < plants; ++i) {
    Random random(7, i);
    Shape cloud = young_plant(random, i).sample(random, size);
    const double clean = measure_traits(cpu, cloud).hull_volume;
    const Frame frame = Frame::around(bounds(cloud));
    const auto anywhere = [&] { return static_cast<float>(random.uniform(-side, side)); };
    while (std::ssize(cloud) < size + specks)
      cloud.push_back(frame.leave(Point<float>{anywhere(), anywhere(), anywhere()}));
    found += static_cast<double>(std::ranges::count_if(find_strays(cpu, cloud), [](Index row) { return row >= size; }));
    changes.push_back(100 * (measure_traits(cpu, cloud).hull_volume / clean - 1));
    unfiltered.push_back(100 * (detail::traits_of(cpu, {cloud}, Axis::z).hull_volume / clean - 1));
  }
  std::println("| {:g} | {:.0f} | {:.0f}, {:.0f} | {:.0f} |", side, 100 * found / (plants * specks),
               percentile(changes, 0.5), percentile(changes, 0.9), percentile(unfiltered, 0.5));
}

/// Four rows of grasses of size 1, `gap` apart within a row, scanned from one side.
void print_split(Cpu& cpu, double gap) {
  Random random(5);
  Shape plot;
  std::vector<StemLine> stems;
  std::vector<Index> owners;
  for (Index i = 0; i < plants; ++i) {
    const Shape grass = plant(random, 5000, PlantForm::grass);
    const auto [row, place] = std::div(i, plants / 4);
    stems.push_back({{gap * place, 0.75 * row, 0}});
    for (const Point<float>& point : Frame{{}, bounds(grass).longest_side()}.enter(grass))
      plot.push_back(Frame{stems.back().point}.leave(point));
    owners.resize(plot.size(), i);
  }
  const std::vector<Index> seen = visible_points(plot, {1, 0.7}, 0.006);
  const Shape scan = select(plot, seen);
  const std::vector<Index> split = split_by_stems(cpu, scan, stems);
  const std::vector<detail::Claim> nearest = detail::nearest_stems(cpu, Frame{}.enter(scan), stems, {});
  double right = 0, right_by_nearest = 0;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    right += split[i] == owners[seen[i]] ? 100 : 0;
    right_by_nearest += nearest[i].stem == owners[seen[i]] ? 100 : 0;
  }
  const auto count = static_cast<double>(seen.size());
  std::println("| {:g} | {:.0f} | {:.0f} |", gap, right / count, right_by_nearest / count);
}

}  // namespace
}  // namespace mrc::bench

int main() try {
  using mrc::bench::Sampling;
  mrc::Cpu cpu;
  std::println("| Points | Noise | Plants, surface | Plants, projected | Carton, surface | Carton, projected |");
  for (const Sampling sampling : {Sampling{32},
                                  {300},
                                  {2048},
                                  {2048, 0.002},
                                  {12'000, 0, true},
                                  {10'000},
                                  {200'000},
                                  {200'000, 0.001},
                                  {200'000, 0.004}})
    mrc::bench::print_areas(cpu, sampling);
  std::println("\n| Side of the cube | Specks found, % | Change in volume, % | If they were kept |");
  for (const double side : {1, 3}) mrc::bench::print_specks(cpu, side);
  std::println("\n| Gap between stems | Points given to the right plant, % | By the nearest stem alone |");
  for (const double gap : {0.6, 0.3}) mrc::bench::print_split(cpu, gap);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
