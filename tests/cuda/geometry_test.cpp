#include "cuda/cases/geometry.hpp"

#include "cuda/agreement.cuh"

namespace mrc::test {

TEST_CASE("CUDA KNN and the mask agree with the CPU", "[cuda]") {
  const bool indexed = GENERATE(false, true);
  CAPTURE(indexed);
  Cuda cuda = sorting_first(indexed);
  const std::vector<KnnCase> searches{
      {{0}, {5}, 2},
      {{3}, {0}, 2},
      {{1}, {1}, 1},
      {{9}, {31}, 32},
      {{9}, {32}, 31},
      {{33}, {33}, 5},
      {{7}, {129}, 16},
      {{7}, {1025}, 5},
      {{3}, {127, Scene::lattice}, 33},
      {{3, Scene::lattice}, {1100, Scene::lattice}, 70},
      {{5}, {200, Scene::coincident}, 5},
      {{33, Scene::spoilt}, {100, Scene::spoilt}, 5},
      {{2}, {50, Scene::spoilt}, 66},
      {{6, Scene::scattered, {6, 0, 3, 99}}, {70, Scene::scattered, {-4, 70, 2, 40}}, 3},
  };
  check_all(cuda, searches);
  std::vector<MaskCase> masks(searches.size());
  std::ranges::transform(searches, masks.begin(), [](const KnnCase& search) { return MaskCase{search}; });
  check_all(cuda, masks);
}

TEST_CASE("CUDA chamfer agrees with the CPU", "[cuda]") {
  const bool indexed = GENERATE(false, true);
  const ChamferKind kind = GENERATE(ChamferKind::squared, ChamferKind::plain);
  CAPTURE(indexed, kind);
  Cuda cuda = sorting_first(indexed);
  check_all<ChamferCase>(cuda, {
                                   {{0}, {3}, kind},
                                   {{1}, {1}, kind},
                                   {{31}, {33}, kind, true, false},
                                   {{32}, {7}, kind, false, true},
                                   {{127}, {128}, kind, false, false},
                                   {{129}, {257}, kind},
                                   {{5, Scene::lattice}, {2051, Scene::lattice}, kind},
                                   {{140, Scene::lattice}, {150, Scene::lattice}, kind},
                                   {{40, Scene::coincident}, {40, Scene::coincident}, kind},
                                   {{60, Scene::spoilt}, {50, Scene::spoilt}, kind},
                                   {{40, Scene::scattered, {}, 1e-12F}, {40, Scene::scattered, {}, 1e-12F}, kind},
                                   {{100, Scene::scattered, {}, 1e12F}, {2}, kind},
                                   {{130, Scene::scattered, {130, 0, 9}}, {20, Scene::scattered, {7, 20, 21}}, kind},
                               });
}

TEST_CASE("CUDA farthest point sampling agrees with the CPU", "[cuda]") {
  const bool indexed = GENERATE(false, true);
  CAPTURE(indexed);
  Cuda cuda = sorting_first(indexed);
  check_all<SamplingCase>(cuda, {
                                    {{0}, 2},
                                    {{5}, 0},
                                    {{1}, 1},
                                    {{33}, 33, 32},
                                    {{512}, 6},
                                    {{513, Scene::lattice}, 20, 7},
                                    {{2049}, 6},
                                    {{35, Scene::coincident}, 6, 3},
                                    {{31, Scene::spoilt}, 31},
                                    {{40, Scene::scattered, {40, 0, 3}}, 6, 5},
                                });
}

TEST_CASE("CUDA geometry agrees with the CPU at the paper's size", "[cuda][large]") {
  Cuda cuda;
  check_agrees(cuda, ChamferCase{{2048}, {2048}});
  check_agrees(cuda, MaskCase{{{512}, {2048}, 5}});
  check_agrees(cuda, KnnCase{{100}, {2048}, 31});
  check_agrees(cuda, SamplingCase{{2048}, 1024});
  check_agrees(cuda, SamplingCase{{8192}, 16, 8191});
}

TEST_CASE("CUDA geometry agrees with the CPU at 100,000 points", "[cuda][large]") {
  const Batch large{100'000};
  Cuda cuda;
  check_agrees(cuda, ChamferCase{large, {3000}});
  check_agrees(cuda, KnnCase{{300}, large, 16});
  check_agrees(cuda, KnnCase{{50, Scene::lattice}, {large.size, Scene::lattice}, 5});
  check_agrees(cuda, SamplingCase{large, 200});
}

}  // namespace mrc::test
