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
  check_npy_rejected(npy("[('x', '<f4')]", "(3,)") + point, "named fields");
  check_npy_rejected(npy("'<f4'", "(3,)") + point, "expected points x 3");
  check_npy_rejected(npy("'<f4'", "(-1, 3)") + point, "impossible count '-1'");
  check_npy_rejected(npy("'<f4'", "(0, 3)"), "no points");
  check_npy_rejected(npy("'|u1'", "(3, 100)") + std::string(300, 1), "transpose");
  check_npy_rejected(npy("'<f4'", "(4294967296, 4294967296, 3)") + point, "truncated: the header claims");
  check_npy_rejected(npy("'<f4'", "(1, 3)") + point + point, "more data than the header");
  check_npy_rejected(npy("'<f4'", "(1, 3)") + pack(little, 1.0F, std::numeric_limits<float>::quiet_NaN(), 3.0F), "NaN");
}
