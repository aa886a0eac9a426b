#include "cuda/cases/networks.hpp"

#include "cuda/agreement.cuh"

namespace mrc::test {

TEST_CASE("CUDA products agree with the CPU", "[cuda]") {
  const bool transpose_a = GENERATE(false, true), transpose_b = GENERATE(false, true);
  CAPTURE(transpose_a, transpose_b);
  Cuda cuda;
  std::vector<ProductCase> products{
      {{.rows = 0, .depth = 3, .cols = 4}},
      {{.rows = 9, .depth = 0, .cols = 4}, true},
      {{.rows = 1, .depth = 1, .cols = 1}},
      {{.rows = 1, .depth = 96, .cols = 33, .leaky = true}, true},
      {{.rows = 8, .depth = 33, .cols = 31}},
      {{.rows = 2, .depth = 1025, .cols = 3}},
      {{.rows = 9, .depth = 17, .cols = 5, .leaky = true}},
      {{.rows = 70, .depth = 40, .cols = 33}, true},
      {{.rows = 65, .depth = 3, .cols = 64, .leaky = true}, true},
      {{.rows = 1, .depth = 32, .cols = 32, .groups = 6, .sharing = 3, .leaky = true}},
      {{.rows = 3, .depth = 9, .cols = 5, .groups = 4, .sharing = 2}, true},
      {{.rows = 63, .depth = 33, .cols = 65, .groups = 4, .sharing = 2, .leaky = true}, true},
  };
  for (ProductCase& product : products) {
    product.shape.transpose_a = transpose_a;
    product.shape.transpose_b = transpose_b;
  }
  check_all(cuda, products);
}

TEST_CASE("CUDA repeat and sum agree with the CPU", "[cuda]") {
  Cuda cuda;
  check_all<RepetitionCase>(cuda, {{{0, 3, 2}},
                                   {{2, 0, 3}},
                                   {{1, 1, 1}},
                                   {{257, 3, 1}},
                                   {{5, 64, 3}},
                                   {{2, 33, 31}},
                                   {{2, 513, 33}},
                                   {{1, 16385, 1}}});
}

TEST_CASE("CUDA gather, scatter and winner products agree with the CPU", "[cuda]") {
  const bool sorted = GENERATE(false, true);
  CAPTURE(sorted);
  Cuda cuda = sorting_first(sorted);
  check_all<RowChoiceCase>(cuda, {
                                     {{.count = 0, .size = 4, .cols = 3}},
                                     {{.count = 1, .size = 1, .cols = 1}},
                                     {{.clouds = 3, .count = 129, .size = 31, .cols = 3}},
                                     {{.clouds = 2, .count = 300, .size = 2, .cols = 33}},
                                     {{.clouds = 2, .count = 7, .size = 128, .cols = 2}},
                                 });
  check_all<WinnersCase>(cuda, {
                                   {{.clouds = 1, .channels = 1, .rows = 1, .width = 1}},
                                   {{.clouds = 1, .channels = 33, .rows = 33, .width = 31}},
                                   {{.clouds = 3, .channels = 50, .rows = 21, .width = 70}},
                               });
}

TEST_CASE("CUDA Adam agrees with the CPU", "[cuda]") {
  Cuda cuda;
  check_all<DescentCase>(cuda, {{0, 3, 0}, {1, 1, 0}, {70, 3, 0.5F}, {9, 33, 0}, {3, 513, 0.5F}});
  check_all<DescentThroughCase>(cuda, {
                                          {{.rows = 1, .depth = 1, .cols = 1}},
                                          {{.rows = 3, .depth = 5, .cols = 257}},
                                          {{.rows = 32, .depth = 3, .cols = 33}},
                                          {{.rows = 33, .depth = 3, .cols = 33}},
                                          {{.rows = 1, .depth = 32, .cols = 128, .groups = 4, .sharing = 2}},
                                          {{.rows = 3, .depth = 33, .cols = 129, .groups = 3}},
                                          {{.rows = 64, .depth = 5, .cols = 31, .groups = 6, .sharing = 3}},
                                      });
}

TEST_CASE("CUDA pooling agrees with the CPU", "[cuda]") {
  Cuda cuda;
  check_all<PoolingCase>(cuda, {
                                   {{0}, {4}},
                                   {{1}, {2}},
                                   {{31}, {8, 33}},
                                   {{33}, {20, 18, 9}},
                                   {{200, Scene::lattice}, {20, 40}},
                                   {{70, Scene::scattered, {70, 0, 33, 1}}, {5, 7}},
                                   {{40, Scene::scattered, {}, std::numeric_limits<float>::quiet_NaN()}, {5, 7}},
                               });
  check_all<WinnerListCase>(cuda, {{1, 33, 10}, {3, 40, 25}, {2, 5, 300}, {4, 9, 1}});
}

TEST_CASE("CUDA network kernels agree with the CPU at the paper's widths", "[cuda][large]") {
  Cuda cuda;
  for (const Size rows : {1, 16}) {
    const Product<float> branch{.rows = rows, .depth = 128, .cols = 128, .groups = 64, .sharing = 64};
    const Product<float> wide{.rows = rows, .depth = 256, .cols = 256, .groups = 4, .sharing = 2};
    for (const Product<float>& shape : {branch, wide}) {
      check_agrees(cuda, ProductCase{shape});
      check_agrees(cuda, DescentThroughCase{shape});
    }
  }
  check_agrees(cuda, PoolingCase{{512}, {64, 128, 256, 256, 512}});
  // More points than go through the layers at once, and the cut falls inside a cloud.
  check_agrees(cuda, PoolingCase{{12'000, Scene::scattered, {12'000, 100, 12'000}}, {4, 20}});
}

}  // namespace mrc::test
