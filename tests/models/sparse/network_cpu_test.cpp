#include "mrc/models/sparse/network.hpp"

#include "mrc/models/sparse/loss.hpp"
#include "mrc/models/sparse/selection.hpp"
#include "support/finite_differences.hpp"
#include "support/sparse_cells.hpp"

namespace mrc::test {
namespace {

SparseSettings three_levels() {
  return {.widths = {16, 32, 16}, .encoder_blocks = {1, 0, 1}, .decoder_blocks = {0, 1, 1}, .cell = 0.08};
}

/// Half of a sheet, with a guide that has one point of the other half.
struct HalfSheet {
  std::vector<Point<float>> truth, scan;
  CellGrid grid;
  SparseInput input;

  explicit HalfSheet(Size count)
      : truth(wavy_sheet(count, 4)), scan(left_of(truth)), grid(three_levels(), bounds(scan), 0.1) {
    input = describe_scan(three_levels(), grid, scan, {Status::completed, {{3, 0, 2}}, {0.8F}, {3}});
  }

  static std::vector<Point<float>> left_of(std::vector<Point<float>> cloud) {
    std::erase_if(cloud, [](const Point<float>& point) { return point[0] > 0; });
    return cloud;
  }
};

}  // namespace

TEST_CASE("the sparse network keeps the cells of the scan and of its guide, and knows which are which") {
  Cpu cpu(1);
  SparseNetwork network(cpu, three_levels());
  network.parameters().clear();  // It then branches nowhere else, and moves no point.
  const HalfSheet sheet(200);
  Tape tape(cpu);
  const SparseOutput<Cpu> output = network(tape, sheet.input);
  std::set<CellIndex> scanned, found_scanned, found_new;
  for (const Point<float>& point : sheet.grid.frame().enter(sheet.scan)) scanned.insert(cell_of(point));
  const std::vector<Point<float>> places = to_points(to_host(output.points));
  for (std::size_t i = 0; i < places.size(); ++i)
    (output.importance.data[i] != 0 ? found_new : found_scanned).insert(cell_of(places[i]));
  REQUIRE(found_scanned == scanned);
  REQUIRE(found_new == std::set{cell_of(sheet.grid.frame().enter(Point<double>{3, 0, 2}))});
}

TEST_CASE("scans in one batch get the points that they get alone") {
  Cpu cpu(1);
  SparseNetwork network(cpu, three_levels());
  Random random(1);
  network.parameters().randomise(random);
  // An untrained network branches until the limit on cells stops it, and that limit is the batch's.
  for (const auto& entry : network.parameters().entries()) {
    if (entry.name.contains("branch")) cpu.clear(entry.matrix.data, entry.matrix.size());
  }
  Tape tape(cpu);
  SparseInput both;
  Floats alone;
  for (const int count : {150, 200}) {
    const SparseInput input = HalfSheet(count).input;
    alone.append_range(to_host(network(tape, input).logits));
    both.append(input, {count, 0, 0});
  }
  require_close(to_host(network(tape, both).logits), alone);
}

TEST_CASE("the gradients of the sparse model's losses match finite differences") {
  Exact cpu(1);
  SparseNetwork network(cpu, three_levels());
  Random random(2);
  network.parameters().randomise(random);
  const HalfSheet sheet(40);
  const std::vector<Point<float>> truth = sheet.grid.frame().enter(sheet.truth);
  const CellTree tree(build_octree(sheet.input.roots, 2, truth));
  std::vector<Matrix<double>> matrices;
  for (const auto& entry : network.parameters().entries()) {
    if (!entry.name.contains("coder")) matrices.push_back(entry.matrix);  // The blocks have a test of their own.
  }
  check_gradients(cpu, matrices, [&](Tape<Exact>& tape) {
    const Clouds<Exact> clouds{upload_floats(tape, points(truth).data, std::ssize(truth), 3)};
    return sparse_loss(network(tape, sheet.input, Teacher{&tree, true}), tree, clouds).total();
  });
}

TEST_CASE("pooling passes keeps what they agree on, and doubts what one of them invents") {
  Cpu cpu(1);
  const std::array sure{1.0F, 1.0F, 1.0F, 1.0F};
  const std::vector<Candidate> first{{{0, 0, 0}, sure}, {{50, 0, 0}, sure}}, second{{{0, 0, 0.8F}, {0.6F, 1, 1, 1}}};
  const std::vector<Candidate> pooled = pool_passes(cpu, {first, second}, 1);
  REQUIRE(pooled.size() == 3);
  REQUIRE(pooled[0].chances[0] == Approx(0.8));
  REQUIRE(pooled[0].point[2] == Approx(0.2));
  REQUIRE(pooled[1].chances[3] == Approx(0.5));
  REQUIRE(pooled[1].point == first[1].point);
  REQUIRE(pool_passes(cpu, {second, {}}, 1)[0].chances[0] == Approx(0.3));
  REQUIRE(pool_passes(cpu, {{}, {}}, 1).empty());
}

TEST_CASE("a candidate is added only where the gap is wider than its error") {
  Cpu cpu(1);
  const std::vector<Point<float>> scan{{0, 0, 0}, {-200, 0, 0}};
  const SparseSettings model{.threshold = 0.7, .far_threshold = 0.6};
  const CellGrid grid(model, bounds(scan), 0.1);
  REQUIRE(grid.side == Approx(1));
  const std::array sure{0.9F, 1.0F, 1.0F, 1.0F}, vague{0.1F, 0.2F, 0.3F, 0.8F}, wild{0.0F, 0.1F, 0.1F, 0.2F};
  const std::vector<Candidate> candidates{{{0.2F, 0, 0}, sure}, {{3, 0, 0}, sure},   {{3.01F, 0, 0}, {0.8F, 1, 1, 1}},
                                          {{6, 0, 0}, vague},   {{20, 0, 0}, vague}, {{40, 0, 0}, wild}};
  const Proposal chosen = select_candidates(cpu, candidates, scan, model, grid, {});
  REQUIRE(chosen.points == std::vector<Point<float>>{{3, 0, 0}, {20, 0, 0}});
  REQUIRE(chosen.confidences == Floats{0.9F, 0.1F});
  REQUIRE(select_candidates(cpu, candidates, scan, model, grid, 0.5).points == std::vector<Point<float>>{{3, 0, 0}});
  REQUIRE(select_candidates(cpu, candidates, scan, model, grid, 0.95).points.empty());
}

}  // namespace mrc::test
