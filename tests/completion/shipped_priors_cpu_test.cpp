#include <catch2/catch.hpp>
#include <future>

#include "mrc/completion/trait_estimate.hpp"
#include "mrc/mrc.hpp"
#include "mrc/shapes/dense_scan.hpp"

namespace mrc::test {
namespace {

Prior shipped(const std::string& name) { return load_prior(MRC_PRIORS_DIR "/" + name + ".safetensors"); }

Example scanned(Cpu& cpu, const std::vector<Point<double>>& shape, Random& random,
                Degradation degradation = {0, 1, 0, 0.002}) {
  Dataset data(2048);
  data.add(cpu, shape);
  return make_example(data, 0, {.degradation = degradation, .stretch = 0}, random);
}

}  // namespace

TEST_CASE("the plant prior's compact model improves on scans, and its confidence matches its accuracy") {
  Cpu cpu;
  Prior prior = shipped("plant");
  prior.sparse.reset();
  Completer completer(cpu, prior);
  Random random(101);
  double before = 0, after = 0, confidence = 0, right = 0, added = 0;
  for (int i = 0; i < 30; ++i) {
    const Example example = scanned(cpu, plant(random, 6000), random);
    const Completion result = completer(points(example.scan.points));
    const std::vector<Point<float>> output = Frame{}.enter(result.points);
    const double limit = right_distance * bounds(example.truth).diagonal();
    before += accuracy(cpu, points(example.scan.points), points(example.truth), limit)[0].cd_t / (limit * limit);
    after += accuracy(cpu, points(output), points(example.truth), limit)[0].cd_t / (limit * limit);
    const std::vector<float> errors = distances(cpu, output, example.truth);
    for (Size j = 0; j < std::ssize(result.confidences); ++j, ++added) {
      confidence += result.confidences[j];
      right += errors[result.measured + j] < limit ? 1 : 0;
    }
  }
  REQUIRE(after < 0.7 * before);
  REQUIRE(confidence / added == Approx(right / added).margin(0.1));
}

TEST_CASE(
    "the plant prior improves on dense scans at the scale of a leaf, as surely as it says, and spares whole ones") {
  Cpu cpu;
  Completer completer(cpu, shipped("plant"), {.views = 4, .refuse_foreign = false});
  Random random(111);
  constexpr int plants = 12;
  double gain = 0, harm = 0, confidence = 0, right = 0, added = 0;
  for (int i = 0; i < plants; ++i) {
    const std::vector<Point<float>> shape = Frame{}.enter(plant(random, 30000));
    const DenseScan scan = scan_densely(shape, spacing(cpu, shape), random, {.whole = 0, .sparse = 0});
    const auto f1 = [&](const auto& cloud) {
      return accuracy(cpu, points(Frame{}.enter(cloud)), points(scan.truth), 0.005 * bounds(scan.truth).diagonal())[0]
          .f1;
    };
    const Completion result = completer(points(scan.points));
    gain += (f1(result.points) - f1(scan.points)) / plants;
    harm += (1 - f1(completer(points(scan.truth)).points)) / plants;
    const std::vector<float> errors = distances(cpu, Frame{}.enter(result.points), scan.truth);
    for (Size j = 0; j < std::ssize(result.confidences); ++j, ++added) {
      confidence += result.confidences[j];
      right += errors[result.measured + j] < result.tolerance ? 1 : 0;
    }
  }
  REQUIRE(gain > 0.03);
  REQUIRE(harm < 0.005);
  REQUIRE(confidence / added == Approx(right / added).margin(0.1));
}

TEST_CASE("the plant prior returns a box, a tree or a whole plot unchanged") {
  Cpu cpu;
  Completer completer(cpu, shipped("plant"));
  Random random(102);
  const auto box = scanned(cpu, carton(random, 6000), random, {0, 0, 0, 0.002}).scan.points;
  for (const auto& scan : {box, plot(random, 8000, [&] { return Frame{}.enter(plant(random, 2000)); }),
                           Frame{}.enter(tree(random, 8000))}) {
    const Completion result = completer(points(scan));
    REQUIRE(result.status == Status::refused);
    REQUIRE(result.points.size() == scan.size());
  }
}

TEST_CASE("the plant prior adds little surface or volume to a whole cereal") {
  Cpu cpu;
  const Prior prior = shipped("plant");
  Completer completer(cpu, prior);
  Random random(110);
  constexpr int cereals = 12;
  double surface = 0, volume = 0;
  for (int i = 0; i < cereals; ++i) {
    const TraitEstimate estimate =
        estimate_traits(cpu, prior, completer(points(plant(random, 6000, PlantForm::cereal))));
    surface += estimate.after.surface_area / estimate.before.surface_area / cereals;
    volume += estimate.after.hull_volume / estimate.before.hull_volume / cereals;
  }
  REQUIRE(surface < 1.15);
  REQUIRE(volume < 1.05);
}

TEST_CASE("added points follow the scan's density, a requested count, and the sensor's view") {
  Cpu cpu;
  const Prior prior = shipped("carton");
  Random random(103);
  const auto three_faces = [&](Size count) {
    std::vector<Point<double>> scan(count);
    for (Size i = 0; i < count; ++i) {
      scan[i] = {random.uniform(), random.uniform(), random.uniform()};
      scan[i][i % 3] = 1;
    }
    return scan;
  };
  for (const Size count : {3000, 30000}) {
    const Completion result = Completer(cpu, prior)(points(three_faces(count)));
    REQUIRE(static_cast<double>(result.confidences.size()) == Approx(count).epsilon(0.35));
  }
  const std::vector<Point<double>> scan = three_faces(6000);
  for (const Size count : {0, 10, 5000}) {
    REQUIRE(std::ssize(Completer(cpu, prior, {.added_points = count})(points(scan)).confidences) == count);
  }
  // Seen from the other side, the three faces are a corner of a room, and the box's other faces would hide them.
  // Of those, no point may stay but at the rim, where they meet the measured faces.
  const auto seen_from = [&](const Point<double>& sensor) {
    return Completer(cpu, prior, {.sensor = sensor})(points(scan));
  };
  REQUIRE(seen_from({9, 9, 9}).confidences.size() > 4000);
  const Completion room = seen_from({-9, -9, -9});
  for (const Point<double>& point : room.points) REQUIRE(std::ranges::max(point) > 0.92);
}

TEST_CASE("a completion does not depend on position, unit or up axis") {
  Cpu cpu;
  const Prior prior = shipped("plant");
  Random random(104);
  const std::vector<Point<float>> scan = scanned(cpu, plant(random, 6000, PlantForm::grass), random).scan.points;
  const Frame map{{4e5, 5e6, 100}, 0.25, Axis::y};
  std::vector<Point<double>> moved;
  moved.reserve(scan.size());
  for (const Point<float>& point : scan) moved.push_back(map.leave(point));
  const Completion here = Completer(cpu, prior)(points(scan)),
                   there = Completer(cpu, prior, {.up = Axis::y})(points(moved));
  REQUIRE(std::equal(moved.begin(), moved.end(), there.points.begin()));
  const std::vector<Point<float>> a = Frame{}.enter(here.generated), b = map.enter(there.generated);
  REQUIRE(accuracy(cpu, points(a), points(b), 1)[0].cd_p < 1e-3);
}

TEST_CASE("a scan on a millimetre grid is completed alike at the origin and on the map") {
  Cpu cpu;
  Completer completer(cpu, shipped("plant"));
  Random random(105);
  const Point<double> offset{400000.123, 5000000.456, 100.789};
  std::vector<Point<double>> near, far;
  for (const Point<float>& point : scanned(cpu, plant(random, 6000), random).scan.points) {
    near.emplace_back(), far.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      near.back()[axis] = std::round(150.0 * point[axis]) / 1000;
      far.back()[axis] = near.back()[axis] + offset[axis];
    }
  }
  const Completion here = completer(points(near)), there = completer(points(far));
  REQUIRE(!here.confidences.empty());
  REQUIRE((there.confidences == here.confidences));
  REQUIRE((completer(points(Frame{}.enter(near))).confidences == here.confidences));  // As from a file of floats.
  double farthest = 0;
  for (std::size_t i = 0; i < 3 * here.points.size(); ++i)
    farthest = std::max(farthest, std::abs(there.points[i / 3][i % 3] - offset[i % 3] - here.points[i / 3][i % 3]));
  REQUIRE(farthest < 1e-8);
}

TEST_CASE("strays pass through, and change neither the completion nor the traits") {
  Cpu cpu;
  const Prior prior = shipped("plant");
  Random random(106);
  const std::vector<Point<float>> clean = scanned(cpu, plant(random, 6000), random).scan.points;
  std::vector<Point<float>> dirty = clean;
  dirty.insert(dirty.begin() + 9, {{0, 0, 1.7}, {-2, 1, 0}, {300, 0, 0}, {300, 0, 0.01}, {300, 0.01, 0}});
  const Completion expected = Completer(cpu, prior)(points(clean)), found = Completer(cpu, prior)(points(dirty));
  REQUIRE(expected.strays == 0);
  REQUIRE(found.strays == 5);
  REQUIRE(found.stray_indices == std::vector<Index>{9, 10, 11, 12, 13});
  REQUIRE(found.points[11] == Point<double>{300, 0, 0});
  REQUIRE(std::ranges::equal(std::span(found.points).subspan(14), std::span(expected.points).subspan(9)));
  REQUIRE(found.fit.uhd == expected.fit.uhd);
  REQUIRE(estimate_traits(cpu, prior, found).after.hull_volume ==
          estimate_traits(cpu, prior, expected).after.hull_volume);
  REQUIRE(Completer(cpu, prior, {.ignore_strays = false})(points(dirty)).strays == 0);
}

TEST_CASE("the plant prior's intervals mostly hold the truth, and are narrower for a whole plant") {
  Cpu cpu;
  const Prior prior = shipped("plant");
  Completer completer(cpu, prior, {.views = 4});
  Random random(107);
  double held = 0, intervals = 0, occluded = 0, whole = 0;
  for (int i = 0; i < 30; ++i) {
    const Example example = scanned(cpu, plant(random, 6000), random);
    const Traits truth = measure_traits(cpu, points(example.truth));
    const TraitEstimate estimate = estimate_traits(cpu, prior, completer(points(example.scan.points))),
                        sure = estimate_traits(cpu, prior, completer(points(example.truth)));
    for (const auto& [name, trait] : trait_names) {
      held += estimate.low.*trait <= truth.*trait && truth.*trait <= estimate.high.*trait ? 1 : 0;
      ++intervals;
      REQUIRE((estimate.low.*trait <= estimate.after.*trait && estimate.after.*trait <= estimate.high.*trait));
    }
    occluded += std::log(estimate.high.hull_volume / estimate.low.hull_volume);
    whole += std::log(sure.high.hull_volume / sure.low.hull_volume);
  }
  REQUIRE(held / intervals == Approx(0.8).margin(0.1));
  REQUIRE(whole < 0.7 * occluded);
}

TEST_CASE("intervals do not depend on what is added, and a refused scan or an older prior has none") {
  Cpu cpu;
  Prior prior = shipped("plant");
  Random random(108);
  const auto estimate = [&](const std::vector<Point<float>>& scan, const CompletionSettings& settings = {}) {
    return estimate_traits(cpu, prior, Completer(cpu, prior, settings)(points(scan)));
  };
  const std::vector<Point<float>> scan = scanned(cpu, plant(random, 6000), random).scan.points;
  const TraitEstimate usual = estimate(scan), bare = estimate(scan, {.added_points = 0, .min_confidence = 0.9});
  REQUIRE(usual.after.surface_area > usual.before.surface_area);
  REQUIRE(bare.after.surface_area == usual.before.surface_area);
  REQUIRE(bare.high.surface_area == usual.high.surface_area);
  REQUIRE(std::isnan(estimate(scanned(cpu, carton(random, 6000), random, {0, 0, 0, 0.002}).scan.points).low.height));

  NamedTensors weights = *prior.weights;
  weights.erase(Calibration::traits_tensor);
  weights.erase(Calibration::refined_traits_tensor);
  prior.weights = std::make_shared<const NamedTensors>(weights);
  REQUIRE(std::isnan(estimate(scan).high.hull_volume));
  REQUIRE(estimate(scan).after.hull_volume == usual.after.hull_volume);
}

TEST_CASE("threads that share a prior complete and measure a large scan alike") {
  const Prior prior = shipped("plant");
  Random random(109);
  std::vector<Point<double>> scan = plant(random, 200000, PlantForm::grass);
  const Box box = bounds(scan);
  std::erase_if(scan, [&](const auto& point) { return std::abs(point[2] - box.centre()[2]) < 0.05 * box.max[2]; });
  const auto work = [&](int threads) {
    Cpu cpu(threads);
    const Completion result = Completer(cpu, prior)(points(scan));
    return std::pair(result.points, estimate_traits(cpu, prior, result).high.surface_area);
  };
  auto first = std::async(std::launch::async, work, 1), second = std::async(std::launch::async, work, 1);
  const auto expected = work(3);
  REQUIRE(expected.first.size() > scan.size());
  REQUIRE((first.get() == expected));
  REQUIRE((second.get() == expected));
}

}  // namespace mrc::test
