#include <catch2/catch.hpp>

#include "mrc/cloud/triangulate.hpp"

TEST_CASE("a concave face is covered once, from whichever corner it starts") {
  // A U of five unit squares, standing upright.
  mrc::Cloud cloud{{{0, 5, 0}, {3, 5, 0}, {3, 5, 2}, {2, 5, 2}, {2, 5, 1}, {1, 5, 1}, {1, 5, 2}, {0, 5, 2}}};
  cloud.faces = {{0, 1, 2, 3, 4, 5, 6, 7}, {8}};
  std::ranges::rotate(cloud.faces.corners, cloud.faces.corners.begin() + GENERATE(range(0, 8)));
  if (GENERATE(false, true)) std::ranges::reverse(cloud.faces.corners);
  const mrc::Mesh mesh = mrc::triangulate(cloud);
  CHECK(mesh.area() == 5);
  mrc::Random random(1);
  const auto is_in_gap = [](const mrc::Point<double>& point) { return point[0] > 1 && point[0] < 2 && point[2] > 1; };
  CHECK(std::ranges::none_of(mrc::sample_mesh(mesh, random, 200), is_in_gap));
}

TEST_CASE("faces go when points do") {
  mrc::Cloud cloud{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
  cloud.faces = {{0, 1, 2}, {3}};
  cloud.append({0, 0, 1});
  CHECK(cloud.faces.size() == 1);
  cloud.resize(2);
  CHECK(cloud.faces.size() == 0);
}
