#include <cmath>
#include <limits>
#include <type_traits>

#include "io/file_checks.hpp"

using namespace mrc::test;

namespace {

template <class T>
mrc::Column random_column(mrc::Random& random, mrc::Size count) {
  // Integers stay below 2^53, which every format holds.
  const double high = std::min(static_cast<double>(std::numeric_limits<T>::max()), 0x1p53);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random.uniform(std::is_signed_v<T> ? -high : 0, high));
  return values;
}

/// From millimetres to kilometres across, at the origin or in map coordinates, and sometimes flat.
mrc::Cloud random_cloud(mrc::Random& random, double radius) {
  mrc::Cloud cloud;
  const double northing = 5e6 * random.below(2), height = radius * random.below(2);
  const mrc::Size count = std::array{1, 2, 33, 3000}[random.below(4)];
  while (cloud.size() < count) {
    cloud.append(
        {random.uniform(-radius, radius), northing + random.uniform(-radius, radius), random.uniform(0, height)});
  }
  constexpr std::array makers{random_column<std::int8_t>,   random_column<std::uint8_t>,  random_column<std::int16_t>,
                              random_column<std::uint16_t>, random_column<std::int32_t>,  random_column<std::uint32_t>,
                              random_column<std::int64_t>,  random_column<std::uint64_t>, random_column<float>,
                              random_column<double>};
  for (mrc::Size left = random.below(6); left > 0; --left) {
    cloud.set_field("field_" + std::to_string(left), makers[random.below(makers.size())](random, count));
  }
  return cloud;
}

}  // namespace

TEST_CASE("every writer round-trips random clouds") {
  const int seed = GENERATE(range(0, 16));
  mrc::Random random(seed);
  const double radius = std::pow(10.0, random.uniform(-3, 3));
  const mrc::Cloud cloud = random_cloud(random, radius);
  for (const mrc::detail::CloudFormat& format : mrc::detail::cloud_formats) {
    const std::string name = "cloud" + std::string(format.extension);
    if (!mrc::can_write_cloud(name)) continue;
    CAPTURE(seed, name);
    const mrc::Cloud result = write_and_read(name, cloud);
    REQUIRE(result.size() == cloud.size());

    double largest_move = 0;
    for (mrc::Size row = 0; row < cloud.size(); ++row) {
      for (int axis = 0; axis < 3; ++axis) {
        largest_move = std::max(largest_move, std::abs(result.points[row][axis] - cloud.points[row][axis]));
      }
    }
    const double allowed_move = result.las ? 1e-8 * std::max(radius, 10.0) : name == "cloud.pcd" ? 2e-6 * radius : 0;
    CHECK(largest_move <= allowed_move);
    if (result.las) CHECK(write_and_read(name, result).points == result.points);

    if (!mrc::keeps_fields(name)) continue;
    for (const mrc::Field& field : cloud.fields) {
      const Values values = values_of(result, field.name);
      // Text gives a float the fewest digits that identify it, and reads them as a double.
      if (const auto* floats = std::get_if<std::vector<float>>(&field.values)) {
        CHECK(std::vector<float>(values.begin(), values.end()) == *floats);
      } else {
        CHECK(values == values_of(cloud, field.name));
      }
    }
  }
}
