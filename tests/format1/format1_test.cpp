#include <catch2/catch.hpp>

#include "mrc/io/cloud_file.hpp"
#include "mrc/mrc.hpp"

namespace mrc::test {
namespace {

std::filesystem::path stored(const std::string& name) { return std::filesystem::path(MRC_FORMAT1_DIR) / name; }

Size value_count(const NamedTensors& tensors) {
  Size count = 0;
  for (const auto& [name, tensor] : tensors) count += std::ssize(tensor.values);
  return count;
}

void require_stored_completion(const std::string& model, const CompletionSettings& settings) {
  Cpu cpu(1);
  Completer completer(cpu, load_prior(stored(model + ".safetensors")), settings);
  const Completion result = completer(points(read_cloud(stored("scan/carton-0000-0000.ply")).points));
  const Cloud known = read_cloud(stored(model + ".ply"));
  REQUIRE(result.generated.size() == known.points.size());
  for (std::size_t i = 0; i < known.points.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis)
      REQUIRE(result.generated[i][axis] == Approx(known.points[i][axis]).margin(1e-4));
  }
}

template <class AnyTrainer>
void require_resumes(const std::string& model, Size cloud_size) {
  Cpu cpu(1);
  Dataset data(cloud_size);
  for (int i = 0; i < 3; ++i) data.add(cpu, read_cloud(stored(detail::join("shapes/carton-000", i, ".ply"))).points);
  const Checkpoint checkpoint = load_checkpoint(stored(model + ".checkpoint.safetensors"));
  AnyTrainer trainer(cpu, data, checkpoint);
  REQUIRE(trainer.checkpoint().optimiser == checkpoint.optimiser);
  REQUIRE(*trainer.prior().weights == *checkpoint.prior.weights);

  const Prior later = pretrain(trainer, {.steps = 202});
  REQUIRE(later.steps == 202);
  REQUIRE(*later.weights != *checkpoint.prior.weights);
}

}  // namespace

TEST_CASE("a compact prior of format 1 opens whole and completes as it did") {
  const Prior prior = load_prior(stored("compact.safetensors"));
  REQUIRE(prior.compact().model.width == 6);
  REQUIRE(prior.compact().training.batch == 2);
  REQUIRE(prior.steps == 200);
  REQUIRE(prior.data.clouds == 3);
  REQUIRE(value_count(*prior.weights) == 61710);
  require_stored_completion("compact", {.views = 1, .refuse_foreign = false});

  Cpu cpu(1);
  LatentSpace space(cpu, prior);
  Random random(1);
  REQUIRE(space.draw(space.sample(random)).size() == 1440);  // Sampling needs the calibration.
}

TEST_CASE("a paper prior of format 1 opens whole and completes as it did") {
  const Prior prior = load_prior(stored("paper.safetensors"));
  REQUIRE(prior.paper().model.degrees == std::vector<Size>{2, 4, 8});
  REQUIRE(prior.paper().training.rate == 0.003);
  REQUIRE(value_count(*prior.weights) == 6699);
  require_stored_completion("paper", {.paper = {.stages = schedule(3), .candidates = 10}});
}

TEST_CASE("checkpoints of format 1 resume") {
  require_resumes<CompactTrainer<Cpu>>("compact", 2048);
  require_resumes<PaperTrainer<Cpu>>("paper", 64);
}

}  // namespace mrc::test
