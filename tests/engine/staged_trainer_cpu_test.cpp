#include "mrc/engine/staged_trainer.hpp"

#include <catch2/catch.hpp>

#include "mrc/completion/completer.hpp"
#include "mrc/prior/prior_file.hpp"
#include "support/small_model.hpp"
#include "support/temporary_folder.hpp"

namespace mrc::test {

TEST_CASE("a staged run resumes from a file in either stage to the same weights, whatever makes its examples") {
  Cpu cpu(1);
  const Dataset data = cartons(cpu, 80);
  const TemporaryFolder folder;
  const auto run_on = [](StagedTrainer<Cpu>& trainer, Size steps) {
    while (trainer.steps() < steps) trainer.step(static_cast<double>(trainer.steps()) / 6);
  };
  StagedTrainer unbroken(cpu, data, small_compact(), small_sparse());
  for (const Size steps : {2, 5}) {
    run_on(unbroken, steps);
    save_checkpoint(folder / std::to_string(steps), unbroken.checkpoint());
  }
  run_on(unbroken, 6);
  const Prior end = unbroken.prior();
  REQUIRE(end.sparse_steps == 2);

  for (const Size steps : {2, 5}) {
    const Checkpoint checkpoint = load_checkpoint(folder / std::to_string(steps));
    REQUIRE(checkpoint.prior.sparse == small_sparse());
    REQUIRE(checkpoint.prior.refines() == (steps == 5));
    StagedTrainer resumed(cpu, data, checkpoint, 2);
    run_on(resumed, 6);
    REQUIRE((*resumed.prior().weights == *end.weights));
    REQUIRE_THROWS_AS(StagedTrainer(cpu, cartons(cpu, 80, 2), checkpoint), Error);
  }
}

TEST_CASE("the sparse model learns beside a guide that stays as it is, and completes above a floor") {
  Cpu cpu(1);
  const Dataset data = cartons(cpu, 400);
  const Prior guide = calibrate(cpu, untrained_compact_prior(cpu), data, 4);
  SparseRecipe recipe = small_sparse();
  recipe.training = {.batch = 2, .rate = 0.02, .guide_share = 0};
  StagedTrainer trainer(cpu, data, small_compact(), recipe);
  trainer.adapt(guide);
  trainer.step(0);
  const double first_loss = trainer.losses().entries.front().value;
  while (trainer.steps() < 100) trainer.step(0);
  REQUIRE(trainer.losses().entries.front().value < 0.8 * first_loss);
  const Prior prior = trainer.prior();
  for (const auto& [name, tensor] : *guide.weights) REQUIRE((prior.weights->at(name) == tensor));

  const std::vector<Point<float>> scan = carton_scan(100);
  const double floor = bounds(scan).centre()[2];
  const Completion result =
      Completer(cpu, prior, {.min_confidence = 0, .refuse_foreign = false})(points(scan), {}, 0, floor);
  REQUIRE(!result.confidences.empty());
  REQUIRE(result.unseen > 0);
  REQUIRE(result.tolerance >= 0.099 * bounds(scan).diagonal());
  for (const Point<double>& point : std::span(result.points).subspan(result.measured))
    REQUIRE(point[2] >= floor - 1e-6);
}

}  // namespace mrc::test
