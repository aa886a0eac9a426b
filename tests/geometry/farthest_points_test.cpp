#include "mrc/geometry/farthest_points.hpp"

#include "support/device.hpp"
#include "support/naive_geometry.hpp"

namespace mrc::test {

TEST_CASE("farthest points match the reference and never repeat") {
  on_each_device([](Device& device) {
    Random random(5);
    for (const Size n : {1, 15, 31, 32, 33, 257, 1025}) {
      const Size count = std::min<Size>(n, 200);
      const auto start = static_cast<Index>(n / 3);
      const Floats batch = grid_cloud(random, 2 * n);
      std::vector<Index> expected = naive_farthest_points(cloud_of(batch, 0, n, n), count, start);
      REQUIRE(std::ssize(std::set<Index>(expected.begin(), expected.end())) == count);
      for (const Index index : naive_farthest_points(cloud_of(batch, 1, n, n), count, start)) expected.push_back(index);
      const auto data = to_backend(device, batch);
      REQUIRE(farthest_points(device, points(data.data(), 2 * n).split(2), count, start) == expected);
    }
  });
}

TEST_CASE("farthest points put non-finite points last and pad short clouds") {
  on_each_device([](Device& device) {
    const auto data = to_backend(device, Floats{0, 0, 0, NAN, 0, 0, 0, 0, 0, 0, INFINITY, 0, 1, 0, 0});
    Points<float> view = points(data.data(), 5);
    REQUIRE(farthest_points(device, view, 5) == std::vector<Index>{0, 4, 2, 1, 3});
    REQUIRE(farthest_points(device, view, 0).empty());
    REQUIRE_THROWS_WITH(farthest_points(device, view, 6), Catch::Contains("6 of 5"));
    REQUIRE_THROWS_WITH(farthest_points(device, view, 2, 5), Catch::Contains("start at 5"));
    const auto length = to_backend(device, std::vector<Index>{3});
    view.lengths = length.data();
    REQUIRE(farthest_points(device, view, 4, 4) == std::vector<Index>{0, 2, 1, no_index});
  });
}

}  // namespace mrc::test
