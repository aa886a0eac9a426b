#include "mrc/training/pretrain.hpp"

#include <catch2/catch.hpp>
#include <set>

#include "mrc/cpu/cpu.hpp"
#include "mrc/geometry/chamfer.hpp"
#include "mrc/models/paper/inverter.hpp"
#include "support/small_model.hpp"
#include "support/temporary_folder.hpp"

namespace mrc::test {

TEST_CASE("training and inversion give the same bits at any thread count") {
  // Large enough that the kernels cut their work into tasks.
  const PaperSettings model{.widths = {32, 96, 64}, .degrees = {4, 4, 32}, .support = 5, .point_widths = {32, 70, 130}};
  const auto run = [&](int threads) {
    Cpu cpu(threads);
    const Dataset data = cartons(cpu, model.points());
    PaperTrainer trainer(cpu, data, model, {.batch = 7, .critic_steps = 2});
    const Prior prior = pretrain(trainer, {.steps = 2});
    return std::pair(*prior.weights,
                     Inverter(cpu, prior, {.stages = schedule(2), .candidates = 5})(carton_scan(700)).cloud);
  };
  const auto alone = run(1);
  for (const int threads : {2, 3, 7}) REQUIRE((run(threads) == alone));
}

TEST_CASE("training moves the generator's clouds toward the data") {
  Cpu cpu(1);
  const PaperSettings model = small_model();
  const PaperTraining settings{.batch = 8, .critic_steps = 3, .rate = 2e-3};
  const Dataset data = cartons(cpu, model.points());
  const auto distance_to_data = [&](const Prior& prior) {
    Generator generator(cpu, model);
    generator.parameters().load(*prior.weights);
    Tape tape(cpu);
    Random random(1);
    const Clouds<Cpu> real{tape.upload(data.sample<float>(8, {}, random).data(), 8 * model.points(), 3), 8};
    return to_host(mean(chamfer(generator(tape.upload(random.normals<float>(56).data(), 8, 7)), real)))[0];
  };
  PaperTrainer trainer(cpu, data, model, settings);
  const float before = distance_to_data(trainer.prior());
  REQUIRE(distance_to_data(pretrain(trainer, {.steps = 400})) < 0.6 * before);
}

TEST_CASE("a run ends at its limits or on request, and leaves a checkpoint") {
  Cpu cpu(1);
  const TemporaryFolder folder;
  const Dataset data = cartons(cpu, small_model().points());
  PaperTrainer trainer(cpu, data, small_model(), small_training());
  REQUIRE_THROWS_WITH(pretrain(trainer, {}), Catch::Contains("no limit"));
  REQUIRE(pretrain(trainer, {.seconds = 0}).steps == 0);
  const TrainingRun run{.steps = 10, .checkpoint = folder / "run.safetensors"};
  REQUIRE(pretrain(trainer, run, [](const TrainingProgress& progress) { return progress.steps < 3; }).steps == 3);
  REQUIRE(load_checkpoint(run.checkpoint).prior.steps == 3);
  REQUIRE(pretrain(trainer, run).steps == 10);
}

TEST_CASE("a run that diverges stops and keeps the last good checkpoint") {
  Cpu cpu(1);
  const TemporaryFolder folder;
  const Dataset data = cartons(cpu, small_model().points());
  const TrainingRun run{.steps = 50, .checkpoint = folder / "run.safetensors", .seconds_between_checkpoints = 0};
  PaperTrainer healthy(cpu, data, small_model(), small_training());
  const Prior good = pretrain(healthy, {.steps = 2, .checkpoint = run.checkpoint});

  Checkpoint reckless = load_checkpoint(run.checkpoint);
  std::get<PaperRecipe>(reckless.prior.recipe).training.rate = 1e4;
  PaperTrainer trainer(cpu, data, reckless);
  REQUIRE_THROWS_AS(pretrain(trainer, run), Diverged);
  REQUIRE((*load_prior(run.checkpoint).weights == *good.weights));
}

TEST_CASE("however small a dataset is, no cloud is both trained and calibrated on") {
  Cpu cpu(1);
  Random random(4);
  for (const auto& [size, expected] : {std::pair{2, 1}, {5, 1}, {15, 3}, {16, 4}, {31, 4}, {96, 6}}) {
    Dataset data(32);
    for (int i = 0; i < size; ++i) data.add(cpu, carton(random, 32));
    std::set<Size> held_out;
    for (int i = 0; i < 200; ++i) held_out.insert(data.draw(random, Dataset::Part::held_out));
    REQUIRE(std::ssize(held_out) == expected);
    for (int i = 0; i < 200; ++i) REQUIRE(!held_out.contains(data.draw(random, Dataset::Part::training)));
  }
}

TEST_CASE("a dataset places clouds as the settings say") {
  Cpu cpu(1);
  Random random(3);
  std::vector<Point<double>> small = carton(random, 40), large = small;
  for (Point<double>& point : large) point = {4 * point[0] + 100, 4 * point[1], 4 * point[2]};
  Dataset data(64);
  data.add(cpu, small);
  data.add(cpu, large);
  const auto sampled_box = [&](const Placement& placement) {
    const std::vector<float> xyz = data.sample<float>(1, placement, random);
    Box box;
    for (std::size_t i = 0; i < xyz.size(); i += 3) box.include({xyz[i], xyz[i + 1], xyz[i + 2]});
    return box;
  };
  const Box upright = sampled_box({.rotation = Rotation::none}), turned = sampled_box({});
  REQUIRE(upright.longest_side() == Approx(2));
  REQUIRE(upright.centre()[0] == Approx(0).margin(1e-6));
  REQUIRE(turned.max[2] == Approx(upright.max[2]));
  REQUIRE(turned.max[0] != Approx(upright.max[0]));
  REQUIRE(sampled_box({.rotation = Rotation::all}).max[2] != Approx(upright.max[2]));
  REQUIRE(sampled_box(Placement::aligned()).longest_side() < 0.1);
  REQUIRE_THROWS_WITH(data.add(cpu, carton(random, 31)), Catch::Contains("too few points: 31"));
}

}  // namespace mrc::test
