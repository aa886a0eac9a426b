#include <cstdint>
#include <limits>

#include "io/file_checks.hpp"

namespace {

using namespace mrc::test;

constexpr std::endian little = std::endian::little;

std::string npy(std::string_view type, std::string_view shape, std::string_view fortran_order = "False",
                char version = 1) {
  const std::string dictionary =
      mrc::detail::join("{'descr': ", type, ", 'fortran_order': ", fortran_order, ", 'shape': ", shape, ", }\n");
  const std::string length = pack(little, static_cast<std::uint32_t>(dictionary.size()));
  return "\x93NUMPY" + std::string{version, 0} + length.substr(0, version == 1 ? 2 : 4) + dictionary;
}

mrc::Cloud read_npy(std::string_view bytes) { return read_bytes("scan.npy", bytes); }
void check_npy_rejected(std::string_view bytes, const std::string& cause) { check_rejected("scan.npy", bytes, cause); }

}  // namespace

TEST_CASE("NPY versions, types and byte orders give the same point") {
  const PointList expected{{1, -2, 3}};
  for (const char version : {1, 2, 3}) {
    CHECK(read_npy(npy("'<f4'", "(1, 3)", "False", version) + pack(little, 1.0F, -2.0F, 3.0F)).points == expected);
  }
  CHECK(read_npy(npy("'>f8'", "(1L, 3L)") + pack(std::endian::big, 1.0, -2.0, 3.0)).points == expected);
  CHECK(read_npy(npy("\"<i4\"", "(1,1,3,)") + pack(little, 1, -2, 3)).points == expected);
  CHECK(read_npy(npy("'|i1'", "(1, 3)") + "\x01\xFE\x03").points == expected);
}

TEST_CASE("float16 is read exactly, with its subnormals and infinities") {
  std::string bytes = npy("'<f2'", "(3, 3)");
  for (const std::uint16_t bits : {0xC100, 0x0001, 0x7BFF, 0x7C00, 0, 0, 0x7E00, 0, 0}) bytes += pack(little, bits);
  const mrc::Cloud cloud = read_npy(bytes);
  CHECK(cloud.points == PointList{{-2.5, 0x1p-24, 65504}});
  CHECK(cloud.dropped == 2);
}

TEST_CASE("extra NPY columns become fields, in C and Fortran order") {
  const mrc::Cloud cloud = read_npy(GENERATE(npy("'<i4'", "(2, 4)") + pack(little, 1, 2, 3, 4, 5, 6, 7, 8),
                                             npy("'<i4'", "(2, 4)", "True") + pack(little, 1, 5, 2, 6, 3, 7, 4, 8)));
  CHECK(cloud.points == PointList{{1, 2, 3}, {5, 6, 7}});
  CHECK(cloud.fields == std::vector<mrc::Field>{{"column_3", std::vector<std::int32_t>{4, 8}}});
}

TEST_CASE("an NPY stack gives each of its clouds, in C and Fortran order") {
  const TemporaryFolder folder;
  const auto path = folder.write(
      "stack.npy", GENERATE(npy("'<i4'", "(2, 2, 3)") + pack(little, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12),
                            npy("'<i4'", "(2, 2, 3)", "True") + pack(little, 1, 7, 4, 10, 2, 8, 5, 11, 3, 9, 6, 12)));
  const std::vector<mrc::Cloud> clouds = mrc::read_clouds(path);
  REQUIRE(clouds.size() == 2);
  CHECK(clouds[0].points == PointList{{1, 2, 3}, {4, 5, 6}});
  CHECK(clouds[1].points == PointList{{7, 8, 9}, {10, 11, 12}});
  CHECK_THROWS_WITH(mrc::read_cloud(path), Catch::Contains("a stack of 2 clouds of 2 points"));
}

TEST_CASE("an NPY file that is not a cloud is rejected with its cause") {
  const std::string point = pack(little, 1.0F, 2.0F, 3.0F);
  check_npy_rejected("1 2 3\n", "not an NPY file");
  check_npy_rejected("PK\3\4", ".npz");
  check_npy_rejected(npy("'<f4'", "(1, 3)", "False", 4) + point, "version 4");
  check_npy_rejected(npy("'<c8'", "(1, 3)") + point, "type is '<c8'");
  check_npy_rejected(npy("'|O'", "()"), "pickled");
  check_npy_rejected(npy("[('x', '<f4')]", "(3,)") + point, "expected points x 3");
  check_npy_rejected(npy("'<f4'", "(3,)") + point, "expected points x 3");
  check_npy_rejected(npy("'<f4'", "(-1, 3)") + point, "impossible count '-1'");
  check_npy_rejected(npy("'<f4'", "(0, 3)"), "no points");
  check_npy_rejected(npy("'|u1'", "(3, 100)") + std::string(300, 1), "transpose");
  check_npy_rejected(npy("'<f4'", "(4294967296, 4294967296, 3)") + point, "truncated: the header claims");
  check_npy_rejected(npy("'<f4'", "(1, 3)") + point + point, "more data than the header");
  check_npy_rejected(npy("'<f4'", "(1, 3)") + pack(little, 1.0F, std::numeric_limits<float>::quiet_NaN(), 3.0F), "NaN");
}

TEST_CASE("a structured NPY array gives its fields") {
  const std::string point = pack(little, 1.F, 2.F, 3.F);
  for (const char* type : {"[('f0', '<f4'), ('f1', '<f4'), ('f2', '<f4')]", "[('xyz', '<f4', (3,))]"})
    CHECK(read_npy(npy(type, "(1,)") + point).points == PointList{{1, 2, 3}});
  const mrc::Cloud cloud =
      read_npy(npy("[('ok', '|b1'), ('', '|V3'), ('Z', '<f4'), ('Y', '<f4'), ('X', '<f4'), ('rgb', '<f4')]", "(1,)") +
               "\1..." + point + pack(little, 0x0A141E));
  CHECK(cloud.points == PointList{{3, 2, 1}});
  CHECK(values_of(cloud, "ok") == Values{1});
  CHECK(values_of(cloud, "red") == Values{10});
  check_npy_rejected(npy("[('a', '<f4'), ('b', '<f4'), ('c', '<f4')]", "(1,)") + point, "--columns");
  check_npy_rejected(npy("[('x', '<f4'), ('y', '>f4'), ('z', '<f4')]", "(1,)") + point, "byte order");
}

TEST_CASE("a column of row numbers in NPY is not x") {
  std::string bytes = npy("'<f4'", "(3, 4)");
  for (const float row : {0.F, 1.F, 2.F}) bytes += pack(little, row, 0.5F - row, 0.25F, 0.75F);
  CHECK(read_npy(bytes).points.at(2) == mrc::Point<double>{-1.5, 0.25, 0.75});
}

TEST_CASE("an NPY array is a depth image only if no stack could be like it") {
  constexpr mrc::Size height = 12, width = 20;
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const TemporaryFolder folder;
  mrc::Random random(3);
  const auto write = [&](const auto& pixel) {
    std::string bytes = npy("'<f4'", "(12, 20, 4)");
    for (int at = 0; at < height * width; ++at) {
      const mrc::Point<float> point = pixel(at / width, at % width, static_cast<float>(random.uniform(1, 2)));
      bytes += pack(little, point[0], point[1], point[2], 0x0A141E);
    }
    return folder.write("a.npy", bytes);
  };
  using Pixel = mrc::Point<float>;

  const mrc::Cloud seen = mrc::read_cloud(
      write([](int row, int column, float z) { return Pixel{(column - 10) * z / 30, (row - 6) * z / 30, z}; }));
  CHECK(seen.size() == height * width);
  CHECK(values_of(seen, "pixel_column").at(21) == 1);
  CHECK(values_of(seen, "green").at(0) == 20);
  const auto framed = [&](int row, int column, float z) {
    return row > 0 && column % 19 > 0 ? Pixel{z, z, z} : Pixel{nan, nan, nan};
  };
  CHECK(mrc::read_cloud(write(framed)).size() == (height - 1) * (width - 2));

  const auto padded = [](int row, int column, float z) { return column < row ? Pixel{z, 2 - z, z} : Pixel{}; };
  const auto moved = [](int row, int column, float) { return Pixel{column * 7 % 20 * 0.1F, row * 0.7F, 1}; };
  CHECK(mrc::read_clouds(write(padded)).size() == height);
  CHECK(mrc::read_clouds(write(moved)).size() == height);
  CHECK_THROWS_WITH(mrc::read_cloud(folder / "a.npy"), Catch::Contains("--depth-image"));
  CHECK(mrc::read_cloud(folder / "a.npy", {.depth_image = true}).size() == height * width);
}
