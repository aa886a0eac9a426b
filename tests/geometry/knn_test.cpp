#include "mrc/geometry/knn.hpp"

#include "support/device.hpp"
#include "support/naive_geometry.hpp"

namespace mrc::test {
namespace {

void require_neighbours(const Neighbours<float>& found, const std::vector<Neighbour>& expected) {
  std::vector<Neighbour> actual;
  actual.reserve(found.indices.size());
  for (std::size_t i = 0; i < found.indices.size(); ++i)
    actual.emplace_back(found.squared_distances[i], found.indices[i]);
  REQUIRE(actual == expected);
}

}  // namespace

TEST_CASE("knn and its mask match the reference, with ties, duplicates and non-finite points") {
  on_each_device([](Device& device) {
    Random random(1);
    for (const auto& [n, m, k] : std::vector<std::array<Size, 3>>{
             {0, 5, 1}, {5, 0, 2}, {1, 1, 1}, {15, 17, 1}, {31, 33, 5}, {32, 32, 16}, {33, 31, 40}, {129, 257, 31}}) {
      INFO(n << " queries, " << m << " references, k " << k);
      Floats queries = grid_cloud(random, n), references = grid_cloud(random, m);
      if (n > 30) {
        queries[4] = references[9] = NAN;
        queries[8] = references[0] = INFINITY;
      }
      const auto q = to_backend(device, queries), r = to_backend(device, references);
      require_neighbours(knn(device, points(q.data(), n), points(r.data(), m), k), naive_knn(queries, references, k));
      REQUIRE(knn_mask(device, points(q.data(), n), points(r.data(), m), k)[0] == naive_mask(queries, references, k));
    }
  });
}

TEST_CASE("knn takes ragged batches in padded and planar memory") {
  on_each_device([](Device& device) {
    constexpr Size clouds = 3, n = 20, m = 35, k = 3;
    Random random(2);
    const Floats queries = grid_cloud(random, clouds * n), references = grid_cloud(random, clouds * m);
    Floats padded(clouds * n * 4, NAN), planar(references.size());
    for (Size i = 0; i < std::ssize(queries); ++i) padded[i / 3 * 4 + i % 3] = queries[i];
    for (Size i = 0; i < std::ssize(references); ++i) planar[i % 3 * clouds * m + i / 3] = references[i];
    const std::vector<Index> query_lengths{20, 7, 0}, reference_lengths{2, 35, 9};
    const auto q = to_backend(device, padded), r = to_backend(device, planar);
    const auto q_lengths = to_backend(device, query_lengths), r_lengths = to_backend(device, reference_lengths);
    const Points<float> q_view{q.data(), n, 4, 1, clouds, n * 4, q_lengths.data()};
    const Points<float> r_view{r.data(), m, 1, clouds * m, clouds, m, r_lengths.data()};

    const auto masks = knn_mask(device, q_view, r_view, k);
    std::vector<Neighbour> expected;
    for (Size c = 0; c < clouds; ++c) {
      const Floats from = cloud_of(queries, c, n, query_lengths[c]),
                   to = cloud_of(references, c, m, reference_lengths[c]);
      for (const Neighbour& neighbour : naive_knn(from, to, k)) expected.push_back(neighbour);
      expected.resize((c + 1) * n * k, {INFINITY, no_index});
      REQUIRE(masks[c] == naive_mask(from, to, k));
    }
    require_neighbours(knn(device, q_view, r_view, k), expected);
  });
}

TEST_CASE("knn names what is wrong with its arguments") {
  Device device;
  const auto xyz = to_backend(device, Floats(12));
  const Points<float> four = points(xyz.data(), 4);
  REQUIRE_THROWS_WITH(knn(device, four, four, 0), Catch::Contains("k of 1 or more, got 0"));
  REQUIRE_THROWS_WITH(knn(device, four.split(2), four, 1), Catch::Contains("got 2 and 1 clouds"));
  REQUIRE_THROWS_WITH(knn(device, Points<float>{nullptr, 3}, four, 1), Catch::Contains("null"));
}

}  // namespace mrc::test
