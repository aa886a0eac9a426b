#include "support/device.hpp"
#include "support/values.hpp"

namespace mrc::test {
namespace {

void check_product(Device& device, Product<float> p, bool with_bias) {
  INFO(p.groups << " of " << p.rows << " x " << p.depth << " x " << p.cols << ", transposed " << p.transpose_a
                << p.transpose_b);
  Random random(p.rows + p.cols);
  const Floats a = random.normals<float>(p.groups / p.sharing * p.rows * p.depth);
  const Floats b = random.normals<float>(p.groups * p.depth * p.cols), bias = random.normals<float>(p.cols);
  Doubles expected;
  for (Size g = 0; g < p.groups; ++g) {
    for (double value : naive_product(&a[g / p.sharing * p.rows * p.depth], &b[g * p.depth * p.cols], p.rows, p.depth,
                                      p.cols, p.transpose_a, p.transpose_b)) {
      if (with_bias) value += bias[expected.size() % p.cols];
      expected.push_back(p.leaky ? leaky(value) : value);
    }
  }
  const auto a_data = to_backend(device, a), b_data = to_backend(device, b), bias_data = to_backend(device, bias);
  const auto out = to_backend(device, Floats(expected.size(), NAN));
  p.a = a_data.data();
  p.b = b_data.data();
  p.out = out.data();
  p.bias = with_bias ? bias_data.data() : nullptr;
  device.multiply(p);
  require_close(to_host(device, out), expected);
}

}  // namespace

TEST_CASE("products match the reference at sizes around the tiles") {
  on_each_device([](Device& device) {
    for (const auto& [rows, depth, cols] : std::vector<std::array<Size, 3>>{{1, 1, 1},
                                                                            {1, 128, 128},
                                                                            {5, 31, 33},
                                                                            {6, 32, 64},
                                                                            {7, 33, 65},
                                                                            {16, 24, 48},
                                                                            {17, 257, 63},
                                                                            {33, 3, 31},
                                                                            {385, 17, 3},
                                                                            {20, 516, 119}}) {
      for (int variant = 0; variant < 4; ++variant) {
        const Product<float> p{.rows = rows,
                               .depth = depth,
                               .cols = cols,
                               .transpose_a = variant % 2 == 1,
                               .transpose_b = variant / 2 == 1,
                               .leaky = variant == 0};
        check_product(device, p, variant % 3 == 0);
      }
    }
  });
}

TEST_CASE("a long sum of outer products matches the reference") {
  on_each_device([](Device& device) {
    for (const Size depth : {512, 515, 1100})
      check_product(device, {.rows = 7, .depth = depth, .cols = 37, .transpose_a = true}, false);
  });
}

TEST_CASE("grouped products share their left factors") {
  on_each_device([](Device& device) {
    check_product(device, {.rows = 1, .depth = 32, .cols = 32, .groups = 6, .sharing = 3, .leaky = true}, false);
    check_product(device, {.rows = 19, .depth = 11, .cols = 11, .groups = 4, .sharing = 2, .leaky = true}, true);
    check_product(device, {.rows = 9, .depth = 3, .cols = 70, .transpose_a = true, .groups = 5}, false);
    check_product(device, {.rows = 3, .depth = 18, .cols = 9, .transpose_b = true, .groups = 5}, false);
  });
}

}  // namespace mrc::test
