#include <limits>

#include "io/file_checks.hpp"

using namespace mrc::test;

namespace {

std::string pcd_header(const std::string& encoding, const std::string& width = "2") {
  return "# .PCD\nVERSION .7\nFIELDS x y z _ rgb pair\nSIZE 4 4 8 1 4 2\nTYPE F F F U F I\nCOUNT 1 1 1 2 1 2\nWIDTH " +
         width + "\nHEIGHT 1\nDATA " + encoding + "\n";
}

/// An LZF stream of nothing but literal runs, after its two sizes.
std::string lzf_literals(const std::string& data) {
  std::string packed;
  for (const char byte : data) packed += {'\0', byte};
  return pack(std::endian::little, static_cast<int>(packed.size()), static_cast<int>(data.size())) + packed;
}

}  // namespace

TEST_CASE("the three PCD encodings give the same cloud") {
  constexpr auto little = std::endian::little;
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  using I16 = std::int16_t;
  const std::string coordinates = pack(little, nan, 1.F, 0.F, 2.F, 0.0, 3.0);
  const std::string values = pack(little, 0, 0x4A92BA80, I16{0}, I16{0}, I16{-4}, I16{5});
  const std::string bytes =
      GENERATE_COPY(pcd_header("ascii") + "nan 0 0 0 0 0 0 0\r\n1 2 3 0 0 4.808e+06 -4 5",
                    pcd_header("binary") + pack(little, nan, 0.F, 0.0, I16{0}, 0, 0, 1.F, 2.F, 3.0, I16{0}, 0x4A92BA80,
                                                I16{-4}, I16{5}, 0),
                    pcd_header("binary_compressed") + lzf_literals(coordinates + values),
                    pcd_header("binary_compressed") + lzf_literals(coordinates + "...." + values));
  if (!mrc::detail::has_lzf && bytes.find("compressed") != std::string::npos)
    return check_rejected("a.pcd", bytes, "no liblzf");
  const mrc::Cloud cloud = read_bytes("a.pcd", bytes);
  CHECK(cloud.points == PointList{{1, 2, 3}});
  CHECK(cloud.dropped == 1);
  using Bytes = std::vector<std::uint8_t>;
  CHECK(cloud.fields == std::vector<mrc::Field>{{"red", Bytes{0x92}},
                                                {"green", Bytes{0xBA}},
                                                {"blue", Bytes{0x80}},
                                                {"pair_0", std::vector<I16>{-4}},
                                                {"pair_1", std::vector<I16>{5}}});
}

TEST_CASE("PCD is written with PCL's names for colours and normals") {
  const TemporaryFolder folder;
  mrc::Cloud cloud{{{1, 2, 3}}};
  for (const char* name : {"red", "green", "blue", "nx"}) cloud.set_field(name, std::vector<std::uint8_t>(1, name[0]));
  mrc::write_cloud(folder / "a.pcd", cloud);
  CHECK_THAT(folder.read("a.pcd"), Catch::Contains("FIELDS x y z rgb normal_x\nSIZE 4 4 4 4 1\nTYPE F F F F U\n"));
  CHECK(mrc::read_cloud(folder / "a.pcd").fields == cloud.fields);
}

TEST_CASE("PCD is written as floats unless the shape needs doubles") {
  CHECK(write_and_read("a.pcd", {{{0.1, 0, 0}, {1, 0, 0}}}).points == PointList{{0.1F, 0, 0}, {1, 0, 0}});
  const PointList on_map{{0.1, 5'000'000.1, 0}, {1, 5'000'001, 0}};
  CHECK(write_and_read("a.pcd", {on_map}).points == on_map);
}

TEST_CASE("damaged PCD is refused with the cause") {
  check_rejected("a.pcd", pcd_header("binary", "2000000000") + "abc", "truncated");
  check_rejected("a.pcd", pcd_header("ascii", "2000000000") + "1 2 3", "truncated");
  check_rejected("a.pcd", pcd_header("binary", "3000000000"), "more than the limit");
  check_rejected("a.pcd", pcd_header("ascii", "1") + "1 2 3 0 0 0 1 one\n", "line 10: 'one'");
  check_rejected("a.pcd", pcd_header("zip"), "unknown DATA encoding");
  check_rejected("a.pcd", "FIELDS x y z\nSIZE 4 4\nTYPE F F F\nDATA ascii\n", "differ in length");
  check_rejected("a.pcd",
                 pcd_header("binary_compressed", "50000000") + pack(std::endian::little, 1, 1'200'000'000) + "a",
                 mrc::detail::has_lzf ? "cannot hold" : "no liblzf");
}

TEST_CASE("PCD keeps its viewpoint, and each point's place in an image") {
  const mrc::Cloud cloud = read_bytes("a.pcd",
                                      "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH 2\nHEIGHT 2\n"
                                      "VIEWPOINT 1 -2 0.5 0.6 0 0.8 0\nDATA ascii\n1 0 0\n-1.#IND 0 0\n2 0 0\n3 0 0\n");
  const mrc::Cloud result = write_and_read("a.pcd", cloud);
  CHECK(result.viewpoint == std::array<double, 7>{1, -2, 0.5, 0.6, 0, 0.8, 0});
  CHECK(values_of(result, "pixel_row") == Values{0, 1, 1});
  CHECK(values_of(result, "pixel_column") == Values{0, 0, 1});
  CHECK(mrc::losses("a.ply", cloud) == std::vector<std::string>{"the viewpoint"});
}
