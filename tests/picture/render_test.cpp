#include "mrc/picture/render.hpp"

#include <catch2/catch.hpp>
#include <limits>
#include <numbers>

namespace mrc {

TEST_CASE("A shape covers its own area of an image") {
  const auto inked = [](const auto& draw) {
    Image image(40, 30);
    draw(image);
    double area = 0;
    for (const Colour& pixel : image.pixels()) area += 1 - pixel[0] / 255.0;
    return area;
  };
  constexpr double pi = std::numbers::pi, nan = std::numeric_limits<double>::quiet_NaN();
  CHECK(inked([](Image& image) { image.rectangle({2, 3}, {12, 8}, {}); }) == 50);
  CHECK(inked([](Image& image) { image.rectangle({-1e300, -5}, {1e300, 2}, {}); }) == 80);
  CHECK(inked([](Image& image) { image.dot({20.3, 14.8}, 10, {}); }) == Approx(25 * pi).epsilon(0.01));
  CHECK(inked([](Image& image) { image.dot({40, 30}, 10, {}); }) == Approx(25 * pi / 4).epsilon(0.02));
  CHECK(inked([](Image& image) { image.line({5, 5}, {25, 20}, 4, {}); }) == Approx(100 + 4 * pi).epsilon(0.01));
  CHECK(inked([](Image& image) { image.line({5, 5}, {nan, 20}, 4, {}); }) == 0);
  Image black(10, 10);
  black.rectangle({0, 0}, {10, 10}, {});
  CHECK(inked([&](Image& image) { image.paste(black, -3, 25); }) == 35);
  CHECK_THROWS_AS(Image(0, 5), std::invalid_argument);
}

TEST_CASE("A camera sees a cloud from the front, the side and the top, unmirrored") {
  const auto seen = [](double heading, double tilt) {
    const auto [spot, depth] = Camera{{100, 50}, 10, heading, tilt}({1, 2, 3});
    return std::array{std::lround(spot.x), std::lround(spot.y), std::lround(depth)};
  };
  constexpr double quarter_turn = std::numbers::pi / 2;
  CHECK(seen(0, 0) == std::array{110L, 20L, 2L});
  CHECK(seen(quarter_turn, 0) == std::array{80L, 20L, 1L});
  CHECK(seen(0, quarter_turn) == std::array{110L, 30L, -3L});
}

TEST_CASE("Near points hide far ones, which are paler") {
  const std::vector<Point<float>> near{{0, -1, 0}, {0, std::numeric_limits<float>::quiet_NaN(), 0}};
  const std::vector<Point<float>> far{{0, 1, 0}, {1, 1, 0}};
  Image image(30, 20);
  render(image, {{10.5, 10.5}, 10}, {{near, measured_colour}, {far, added_colour}});
  CHECK(image(10, 10) == measured_colour);
  CHECK(image(20, 10) == mix(added_colour, white, 0.6));
  CHECK(image(15, 10) == white);
}

}  // namespace mrc
