#include "mrc/cpu/cpu.hpp"
#include "mrc/geometry/chamfer.hpp"
#include "mrc/geometry/farthest_points.hpp"
#include "mrc/geometry/frame.hpp"
#include "support/naive_geometry.hpp"

namespace mrc::test {

TEST_CASE("double points in map coordinates keep their precision") {
  Cpu cpu;
  Random random(6);
  Doubles a = random.normals<double>(300), b = random.normals<double>(210);
  for (double& value : a) value = 5e6 + value / 100;
  for (double& value : b) value = 5e6 + value / 100;
  REQUIRE(chamfer(cpu, points(a), points(b)).losses[0] == Approx(naive_chamfer(a, b)).epsilon(1e-12));
  REQUIRE(farthest_points(cpu, points(a), 50) == naive_farthest_points(a, 50));
  REQUIRE(knn_mask(cpu, points(a), points(b), 2)[0] == naive_mask(a, b, 2));
}

TEST_CASE("a frame puts the up axis on z without mirroring, and leads back") {
  const Frame frame{{10, 20, 30}, 2, Axis::y};
  REQUIRE(frame.enter(Point<double>{10, 22, 30}) == Point<float>{0, 0, 1});
  REQUIRE(frame.enter(Point<double>{10, 20, 32}) == Point<float>{1, 0, 0});
  REQUIRE(frame.enter(Point<double>{12, 20, 30}) == Point<float>{0, 1, 0});
  REQUIRE(frame.leave({1, 2, 3}) == Point<double>{14, 26, 32});
}

}  // namespace mrc::test
