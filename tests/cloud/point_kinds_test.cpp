#include "mrc/cloud/point_kinds.hpp"

#include <catch2/catch.hpp>

using Kinds = std::vector<mrc::PointKind>;

TEST_CASE("several points at the origin are no return, but one is a measurement") {
  using enum mrc::PointKind;
  CHECK(mrc::point_kinds({{{0, 0, 0}, {1, 2, 3}, {0, -0.0, 0}}}) == Kinds{no_return, measured, no_return});
  CHECK(mrc::point_kinds({{{0, 0, 0}, {1, 2, 3}, {0, 0, 1}}}) == Kinds(3, measured));
}

TEST_CASE("a sentinel is no data, unless it lies among the other points") {
  using enum mrc::PointKind;
  const double sentinel = GENERATE(-9999., -999.9, double{9999.99F}, 65535., -3.4028235e38);
  CHECK(mrc::point_kinds({{{1, 1, 1}, {2, 2, sentinel}, {3, 3, 3}}}) == Kinds{measured, no_data, measured});
  CHECK(mrc::point_kinds({{{998, 1, 1}, {999, 2, 2}, {1001, 3, 3}}}) == Kinds(3, measured));
  CHECK(mrc::point_kinds({{{1, 1, 999}, {2, 2, 999}}}) == Kinds(2, measured));
  CHECK_FALSE(mrc::is_sentinel(5'000'000));
}

TEST_CASE("classes 7 and 18 are noise only beside the fields of LAS") {
  using enum mrc::PointKind;
  mrc::Cloud cloud{{{1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {4, 0, 0}}};
  cloud.set_field("Classification", std::vector<std::uint8_t>{7, 18, 2, 2});
  CHECK(mrc::point_kinds(cloud) == Kinds(4, measured));
  cloud.set_field("withheld", std::vector<std::uint8_t>{0, 0, 1, 0});
  CHECK(mrc::point_kinds(cloud) == Kinds{noise, noise, withheld, measured});
}

TEST_CASE("added points are told by both fields of a completion") {
  using enum mrc::PointKind;
  mrc::Cloud cloud{{{1, 0, 0}, {2, 0, 0}}, {{"generated", std::vector<float>{0, 1}}}};
  CHECK_FALSE(mrc::has_added_points(cloud));
  cloud.set_field("confidence", std::vector<float>{1, 0.5});
  CHECK(mrc::point_kinds(cloud) == Kinds{measured, added});
  cloud.set_field("generated", std::vector<float>{2024, 1});
  CHECK(mrc::point_kinds(cloud) == Kinds(2, measured));
}
