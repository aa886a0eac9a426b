#include "mrc/cloud/cloud.hpp"

#include <catch2/catch.hpp>

using Bytes = std::vector<std::uint8_t>;

TEST_CASE("appended points get zero fields or those of a source row") {
  mrc::Cloud cloud{{{0, 0, 0}, {1, 1, 1}}};
  cloud.set_field("label", Bytes{7, 9});
  cloud.append({2, 2, 2});
  cloud.append({3, 3, 3}, 1);
  CHECK(cloud.size() == 4);
  CHECK(std::get<Bytes>(cloud.fields[0].values) == Bytes{7, 9, 0, 9});
  CHECK_THROWS_AS(cloud.append({4, 4, 4}, 4), std::invalid_argument);
}

TEST_CASE("set_field replaces a field of the same name, whatever its type") {
  mrc::Cloud cloud{{{0, 0, 0}, {1, 1, 1}}};
  CHECK(cloud.find_field("generated") == nullptr);
  cloud.set_field("generated", std::vector<float>{0.5, 0.5});
  cloud.set_field("generated", Bytes{0, 1});
  CHECK(cloud.fields.size() == 1);
  CHECK((*cloud.find_field("generated"))[1] == 1);
  CHECK_THROWS_AS(cloud.set_field("short", Bytes{1}), std::invalid_argument);
}
