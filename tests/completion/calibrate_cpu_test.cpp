#include "mrc/models/compact/calibrate.hpp"

#include <ranges>
#include <set>

#include "mrc/completion/calibrate_traits.hpp"
#include "mrc/completion/latent_space.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/geometry/metrics.hpp"
#include "mrc/training/pretrain.hpp"
#include "support/small_model.hpp"
#include "support/values.hpp"

namespace mrc::test {

TEST_CASE("logistic regression recovers the model that made its labels") {
  Cpu cpu(1);
  Random random(22);
  LogisticFit fit;
  for (int i = 0; i < 20000; ++i) {
    const Floats x{static_cast<float>(random.uniform(9, 11)), static_cast<float>(random.uniform(-10, 10))};
    fit.add(x, random.uniform() < 1 / (1 + std::exp(-(2 * x[0] - 0.3 * x[1] - 20))));
  }
  const Floats model = fit.solve(cpu, 0).values;
  REQUIRE(model[0] == Approx(2).epsilon(0.05));
  REQUIRE(model[1] == Approx(-0.3).epsilon(0.05));
  REQUIRE(model[2] == Approx(-20).epsilon(0.05));
}

TEST_CASE("quantile regression recovers the bounds of a spread that grows") {
  Random random(23);
  QuantileFit<2> fit;
  for (int i = 0; i < 5000; ++i) {
    const auto x = static_cast<float>(random.uniform());
    fit.add({x, 0}, 1 + x * random.uniform());
  }
  for (const double share : {0.1, 0.9}) {
    const auto [slope, unused, bias] = fit.solve(share);
    REQUIRE(slope == Approx(share).margin(0.02));
    REQUIRE(unused == 0);
    REQUIRE(bias == Approx(1).margin(0.01));
  }
}

TEST_CASE("a prior's trait intervals are fitted to its own data, wherever that is") {
  Cpu cpu(1);
  Random random(24);
  Dataset data(300);
  for (int i = 0; i < 40; ++i) data.add(cpu, Frame{{50, 0, 0}, 3}.leave(Frame{}.enter(carton(random, 300))));
  CompactRecipe recipe = small_compact();
  recipe.training.placement = Placement::aligned();
  const Prior prior = calibrate_traits(cpu, CompactTrainer(cpu, data, recipe).prior(), data, 150);
  Completer completer(cpu, prior, {.views = 4});
  double held = 0;
  for (int i = 0; i < 100; ++i) {
    const Example example = make_example(data, data.draw(random, Dataset::Part::held_out), recipe.training, random);
    const std::vector<Point<double>> scan = prior.data.frame.leave(example.scan.points);
    const TraitEstimate estimate = estimate_traits(cpu, prior, completer(points(scan)));
    const double truth = measure_traits(cpu, prior.data.frame.leave(example.truth)).hull_volume;
    held += estimate.low.hull_volume <= truth && truth <= estimate.high.hull_volume ? 1 : 0;
  }
  REQUIRE(held == Approx(80).margin(12));
}

TEST_CASE("a prior keeps as many codes to sample from whatever its number of clouds, and all differ") {
  Cpu cpu(1);
  const Prior prior = calibrate(cpu, untrained_compact_prior(cpu), cartons(cpu, 300), 10);
  const Tensor& shapes = prior.weights->at(Calibration::shapes_tensor);
  std::set<Floats> codes;
  for (const auto code : shapes.values | std::views::chunk(shapes.cols)) codes.emplace(code.begin(), code.end());
  REQUIRE(codes.size() == 32);
}

TEST_CASE("a training scan that is taken face on shows one face of a carton, and lies on its truth") {
  Cpu cpu(1);
  Random random(25);
  const Dataset data = cartons(cpu, 2000);
  const auto volume = [&](const auto& cloud) { return measure_traits(cpu, points(cloud)).hull_volume; };
  const auto mean_share_of_volume = [&](double face_on) {
    const CompactTraining training{.degradation = {0, 0, 0, 0, face_on}};
    double share = 0;
    for (Size i = 0; i < data.size(); ++i) {
      const Example example = make_example(data, i, training, random);
      REQUIRE(coverage(cpu, points(example.scan.points), points(example.truth))[0].ucd < 1e-10);
      share += volume(example.scan.points) / volume(example.truth);
    }
    return share / static_cast<double>(data.size());
  };
  REQUIRE(mean_share_of_volume(1) < 0.2 * mean_share_of_volume(0));
}

TEST_CASE("each part of a proposal has views of its own") {
  Cpu cpu(1);
  const Prior prior = untrained_compact_prior(cpu);
  const auto parts = [&](Size count) {
    CompactProposer proposer(cpu, prior, {8, 0, 0, {}, false, count});
    Random random(1);
    return proposer(carton_scan(50), 0, random, {}).parts;
  };
  REQUIRE(parts(1).empty());
  const std::vector<Proposal> two = parts(2);
  REQUIRE(two.size() == 2);
  REQUIRE(two[0].points.size() == two[1].points.size());
  REQUIRE(two[0].points != two[1].points);
}

TEST_CASE("the compact model learns, the same at any thread count") {
  const auto train = [](int threads) {
    Cpu cpu(threads);
    const Dataset data = cartons(cpu, 300);
    CompactRecipe recipe = small_compact();
    recipe.training.batch = 8;
    CompactTrainer trainer(cpu, data, recipe);
    Doubles distances;
    const Prior prior = pretrain(trainer, {.steps = 300}, [&](const TrainingProgress& progress) {
      distances.push_back(progress.losses.entries[0].value);
      return true;
    });
    REQUIRE(distances.back() < 0.75 * distances.front());
    return *calibrate(cpu, prior, data, 10).weights;
  };
  REQUIRE((train(1) == train(3)));
}

TEST_CASE("Mk-Mask steps bring the compact model's guess nearer to the scan") {
  Cpu cpu(1);
  const Prior prior = untrained_compact_prior(cpu);
  const std::vector<Point<float>> scan = carton_scan(24);
  CompactNetwork network(cpu, prior);
  const auto misfit = [&](Size steps) {
    return coverage(cpu, points(scan), points(network.decode(network.encode({scan}), steps).points))[0].ucd;
  };
  REQUIRE(misfit(30) < 0.8 * misfit(0));
}

TEST_CASE("the paper's model gives variants, jitter, samples and morphs") {
  Cpu cpu(1);
  const Prior prior = untrained_prior(cpu);
  const InversionSettings brief{.stages = schedule(1), .candidates = 9};
  const std::vector<Point<float>> scan = carton_scan(50);
  Inverter inverter(cpu, prior, brief);
  const Inversion best = inverter(scan);
  REQUIRE(inverter(scan, {}, 1).latent != best.latent);
  REQUIRE(inverter(scan, {}, 2).latent != inverter(scan, {}, 1).latent);
  Random random(1);
  const Inversion fitted = inverter.result();
  REQUIRE(inverter.jitter(0.1, random).cloud != fitted.cloud);

  LatentSpace space(cpu, prior, {.paper = brief});
  const LatentShape a = space.fit(points(scan)), b = space.sample(random);
  REQUIRE(space.draw(blend(a, b, 0)) == space.draw(a));
  REQUIRE(space.draw(blend(a, b, 1)) == space.draw(b));
  REQUIRE(space.draw(a) != space.draw(b));
}

}  // namespace mrc::test
