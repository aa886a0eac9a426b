// The kernels' index against exhaustive search, on clouds that are large enough to use it and hard on it.

#include <algorithm>
#include <string_view>

#include "mrc/geometry/chamfer.hpp"
#include "mrc/geometry/farthest_points.hpp"
#include "support/device.hpp"
#include "support/naive_geometry.hpp"

namespace mrc::test {
namespace {

struct CloudKind {
  std::string_view name;
  /// Coordinate `i`, given a normal draw. `side` is 0 for queries and 1 for references.
  double (*coordinate)(Size i, double draw, int side);
};

constexpr CloudKind cloud_kinds[] = {
    {"normal", [](Size, double draw, int) { return draw; }},
    {"flat", [](Size i, double draw, int) { return i % 3 == 1 ? 0 : draw; }},
    {"a falling line", [](Size i, double, int) { return i % 3 == 0 ? -static_cast<double>(i) : 0; }},
    {"a grid", [](Size, double draw, int) { return std::round(2 * draw); }},
    {"one point", [](Size, double, int side) { return static_cast<double>(side); }},
    {"clusters", [](Size i, double draw, int) { return draw / 1000 + static_cast<double>(i % 7); }},
    {"so far apart that distances tie", [](Size, double draw, int side) { return draw + 3e6 * side; }},
    {"outliers", [](Size i, double draw, int) { return i % 500 == 0 ? draw * 1e9 : draw; }},
    {"every magnitude", [](Size, double draw, int) { return std::exp(20 * std::clamp(draw, -4.0, 4.0)); }},
    {"non-finite", [](Size i, double draw, int) { return i % 31 == 0   ? NAN
                                                         : i % 47 == 0 ? -INFINITY
                                                                       : draw; }},
};

template <class T>
std::vector<T> cloud_of_kind(std::string_view name, Size count, int side) {
  const CloudKind& kind = *std::ranges::find(cloud_kinds, name, &CloudKind::name);
  Random random(side);
  std::vector<T> xyz(3 * count);
  for (Size i = 0; i < 3 * count; ++i) xyz[i] = static_cast<T>(kind.coordinate(i, random.normal(), side));
  return xyz;
}

template <class T>
bool same_neighbours(const Neighbours<T>& found, const std::vector<Neighbour>& expected, Size k, Size expected_k) {
  for (Size i = 0; i < std::ssize(found.indices); ++i) {
    if (Neighbour(found.squared_distances[i], found.indices[i]) != expected[i / k * expected_k + i % k]) return false;
  }
  return std::ssize(found.indices) / k == std::ssize(expected) / expected_k;
}

}  // namespace

TEMPLATE_TEST_CASE("the index gives the bits of exhaustive search on every kind of cloud", "", float, double) {
  constexpr Size n = 1100, m = 1500, most = 70;
  for (const auto& entry : cloud_kinds) {
    INFO(entry.name);
    const auto a = cloud_of_kind<TestType>(entry.name, n, 0), b = cloud_of_kind<TestType>(entry.name, m, 1);
    const std::vector<Neighbour> there = naive_knn(a, b, most), back = naive_knn(b, a, 1), within = naive_knn(a, a, 3);
    const std::vector<Index> samples = naive_farthest_points(b, m);
    on_each_device([&](Cpu& cpu) {
      for (const Size k : {Size{1}, Size{5}, Size{20}, Size{32}, most}) {
        INFO("k " << k);
        REQUIRE(same_neighbours(knn(cpu, points(a), points(b), k), there, k, most));
        // So few queries are not worth an index.
        REQUIRE(same_neighbours(knn(cpu, points(a.data(), 2), points(b), k), {there.begin(), there.begin() + 2 * most},
                                k, most));
      }
      REQUIRE(same_neighbours(knn(cpu, points(a), points(a), 3), within, 3, 3));
      const Chamfer<TestType> both = chamfer(cpu, points(a), points(b));
      REQUIRE(same_neighbours(both.a_to_b, there, 1, most));
      REQUIRE(same_neighbours(both.b_to_a, back, 1, 1));
      REQUIRE(farthest_points(cpu, points(b), m) == samples);
    });
  }
}

TEST_CASE("the index takes ragged batches, whatever the last leaf and box hold") {
  constexpr Size size = 4200, k = 2, count = 300;
  const std::vector<Index> lengths{4097, 0, 1, 16, 17, 256, 257, 4096}, reversed(lengths.rbegin(), lengths.rend());
  const Size clouds = std::ssize(lengths);
  const Floats xyz = cloud_of_kind<float>("normal", clouds * size, 0);
  Points<float> queries = points(xyz).split(clouds), references = queries;
  queries.lengths = reversed.data();
  references.lengths = lengths.data();
  std::vector<Neighbour> neighbours;
  std::vector<Index> samples;
  for (Size c = 0; c < clouds; ++c) {
    const Floats from = cloud_of(xyz, c, size, reversed[c]), to = cloud_of(xyz, c, size, lengths[c]);
    for (const Neighbour& neighbour : naive_knn(from, to, k)) neighbours.push_back(neighbour);
    neighbours.resize((c + 1) * size * k, {INFINITY, no_index});
    if (!to.empty()) {
      for (const Index i : naive_farthest_points(to, std::min<Size>(count, lengths[c]))) samples.push_back(i);
    }
    samples.resize((c + 1) * count, no_index);
  }
  on_each_device([&](Cpu& cpu) {
    REQUIRE(same_neighbours(knn(cpu, queries, references, k), neighbours, k, k));
    REQUIRE(farthest_points(cpu, references, count) == samples);
  });
}

TEST_CASE("an index takes under 20 bytes a point, and stays in the same memory whatever the lengths") {
  const Floats xyz = cloud_of_kind<float>("normal", 3000, 0);
  detail::Machine machine(2, best_isa());
  Points<float> view = points(xyz);
  Index length = 5;
  view.lengths = &length;
  const auto* const first = detail::build_index(machine, {view}, detail::Order::spatial).trees;
  length = 3000;
  const detail::Tree<float>& tree = *detail::build_index(machine, {view}, detail::Order::spatial).trees;
  REQUIRE(&tree == first);
  REQUIRE((tree.boxes[detail::box_columns] - tree.points[0]) * Size{sizeof(float)} < Size{20} * 3000);
}

TEST_CASE("threads that share the sorting of a large cloud change no bit") {
  const Floats a = cloud_of_kind<float>("normal", 70'001, 0), b = cloud_of_kind<float>("clusters", 40'000, 1);
  Cpu alone(1);
  const Chamfer<float> expected = chamfer(alone, points(a), points(b), {.gradients = true});
  const std::vector<Neighbour> first_hundred = naive_knn(cloud_of(a, 0, 100, 100), b, 1);
  for (Size i = 0; i < 100; ++i) REQUIRE(expected.a_to_b.indices[i] == first_hundred[i].second);
  const std::vector<Index> samples = naive_farthest_points(a, 400);
  on_each_device([&](Cpu& cpu) {
    const Chamfer<float> found = chamfer(cpu, points(a), points(b), {.gradients = true});
    REQUIRE(found.losses == expected.losses);
    REQUIRE((found.a_gradient == expected.a_gradient && found.b_gradient == expected.b_gradient));
    REQUIRE(farthest_points(cpu, points(a), 400) == samples);
  });
}

}  // namespace mrc::test
