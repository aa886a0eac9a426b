#include "mrc/geometry/chamfer.hpp"

#include "mrc/geometry/metrics.hpp"
#include "support/device.hpp"
#include "support/naive_geometry.hpp"

namespace mrc::test {
namespace {

Doubles chamfer_slopes(const Floats& moved, const Floats& fixed, bool squared) {
  Doubles a(moved.begin(), moved.end()), slopes;
  const Doubles b(fixed.begin(), fixed.end());
  for (double& value : a) {
    constexpr double step = 1e-7;
    value += step;
    const double above = naive_chamfer(a, b, squared);
    value -= 2 * step;
    slopes.push_back((above - naive_chamfer(a, b, squared)) / (2 * step));
    value += step;
  }
  return slopes;
}

}  // namespace

TEST_CASE("chamfer gives the reference's losses and matches") {
  on_each_device([](Device& device) {
    Random random(3);
    for (const auto& [n, m] : std::vector<std::array<Size, 2>>{{1, 1}, {1, 33}, {31, 32}, {257, 129}}) {
      const Floats a = grid_cloud(random, 2 * n), b = grid_cloud(random, 2 * m);
      const auto a_data = to_backend(device, a), b_data = to_backend(device, b);
      for (const ChamferKind kind : {ChamferKind::squared, ChamferKind::plain}) {
        const auto result =
            chamfer(device, points(a_data.data(), 2 * n).split(2), points(b_data.data(), 2 * m).split(2), {kind});
        Doubles losses;
        std::vector<Index> there, back;
        for (Size c = 0; c < 2; ++c) {
          const Floats from = cloud_of(a, c, n, n), to = cloud_of(b, c, m, m);
          losses.push_back(naive_chamfer(from, to, kind == ChamferKind::squared));
          for (const Neighbour& match : naive_knn(from, to, 1)) there.push_back(match.second);
          for (const Neighbour& match : naive_knn(to, from, 1)) back.push_back(match.second);
        }
        require_close(result.losses, losses);
        REQUIRE(result.a_to_b.indices == there);
        REQUIRE(result.b_to_a.indices == back);
      }
    }
  });
}

TEST_CASE("chamfer's gradients match finite differences, and are zero past a cloud's length") {
  Random random(4);
  const Floats a = random.normals<float>(Size{3} * 20), b = random.normals<float>(Size{3} * 13),
               used = cloud_of(a, 0, 20, 17);
  for (const bool squared : {true, false}) {
    Doubles a_slopes = chamfer_slopes(used, b, squared);
    a_slopes.resize(a.size());
    const Doubles b_slopes = chamfer_slopes(b, used, squared);
    on_each_device([&](Device& device) {
      const auto a_data = to_backend(device, a), b_data = to_backend(device, b);
      const auto length = to_backend(device, std::vector<Index>{17});
      const auto result =
          chamfer(device, Points<float>{a_data.data(), 20, 3, 1, 1, 0, length.data()}, points(b_data.data(), 13),
                  {squared ? ChamferKind::squared : ChamferKind::plain, true});
      require_close(result.a_gradient, a_slopes);
      require_close(result.b_gradient, b_slopes);
    });
  }
}

TEST_CASE("chamfer is defined for coincident, non-finite and empty clouds") {
  Device device;
  const auto xyz = to_backend(device, Floats{0, 0, 0, 1, 2, 3, NAN, 0, 0});
  const auto same = chamfer(device, points(xyz.data(), 2), points(xyz.data(), 2), {ChamferKind::plain, true});
  REQUIRE(same.losses[0] == 0);
  REQUIRE(same.a_gradient == Floats(6));
  REQUIRE_FALSE(std::isfinite(chamfer(device, points(xyz.data(), 3), points(xyz.data(), 2)).losses[0]));
  REQUIRE_THROWS_WITH(chamfer(device, points(xyz.data(), 0), points(xyz.data(), 2)), Catch::Contains("got 0 and 2"));
}

TEST_CASE("the metrics match a case worked by hand") {
  Device device;
  const auto output = to_backend(device, Floats{0, 0, 0, 1, 0, 0, 1, 0, 4});
  const auto truth = to_backend(device, Floats{0, 0, 0, 1, 2, 0});
  const Accuracy a = accuracy(device, points(output.data(), 3), points(truth.data(), 2), 1.5)[0];
  REQUIRE(a.cd_t == Approx((0 + 1 + 17) / 3.0 + (0 + 4) / 2.0));
  REQUIRE(a.cd_p == Approx(((1 + std::sqrt(17)) / 3 + 1) / 2));
  REQUIRE(a.precision == Approx(2.0 / 3));
  REQUIRE(a.recall == Approx(0.5));
  REQUIRE(a.f1 == Approx(4.0 / 7));
  const Coverage c = coverage(device, points(truth.data(), 2), points(output.data(), 3))[0];
  REQUIRE(c.ucd == Approx(2));
  REQUIRE(c.uhd == Approx(2));
}

}  // namespace mrc::test
