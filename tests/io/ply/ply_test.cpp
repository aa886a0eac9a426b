#include <cstdint>
#include <limits>

#include "io/file_checks.hpp"

namespace {

using namespace mrc::test;

constexpr std::string_view xyz = "property float x\nproperty float y\nproperty float z\n";
constexpr std::string_view one_face = "element face 1\nproperty list uchar int vertex_indices\n";

template <class... Parts>
std::string ply(std::string_view format, const Parts&... elements) {
  return mrc::detail::join("ply\nformat ", format, " 1.0\n", elements..., "end_header\n");
}

/// Two vertices, the first of them on line 8 if there are no extra properties.
std::string ascii(std::string_view rows, std::string_view extra_properties = "") {
  return ply("ascii", "element vertex 2\n", xyz, extra_properties).append(rows);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

mrc::Cloud read_ply(std::string_view bytes) { return read_bytes("scan.ply", bytes); }
void check_ply_rejected(std::string_view bytes, const std::string& cause) { check_rejected("scan.ply", bytes, cause); }

template <class T>
mrc::Field extremes(const std::string& name) {
  return {name, std::vector<T>{std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()}};
}

}  // namespace

TEST_CASE("PLY text dialects give the same points") {
  const std::string plain = ascii("1 2 3\n4 5 6\n");
  const std::vector<std::string> dialects{
      plain,
      "\xEF\xBB\xBF" + plain,
      replaced(plain, "\n", "\r\n"),
      replaced(plain, "\n", "\r"),
      replaced(plain, "\n", " \n\n  "),
      replaced(plain, " ", " \t"),
      replaced(plain, "element", "comment end_header\nobj_info scanner\nelement"),
      replaced(plain, "element", "comment " + std::string(200'000, 'a') + "\nelement"),
      replaced(plain, "float x", "float32 X"),
      ascii("1 2 3\n4 5 6"),
      ascii("+1 2. .3E1\n4e0 05 6.000\n"),
      ascii("1 2 3 2 7 7\n4 5 6 0\n", "property list uchar int views\n"),
      ply("ascii", one_face, "element vertex 2\n", xyz) + "3 0 1 1\n1 2 3\n4 5 6\n",
      ply("ascii", "element vertex 2\n", xyz, one_face, "element edge 0\n") + "1 2 3\n4 5 6\n3 0 1 1\n"};
  for (const std::string& dialect : dialects) {
    INFO(dialect.substr(0, 200));
    const mrc::Cloud cloud = read_ply(dialect);
    CHECK(cloud.points == PointList{{1, 2, 3}, {4, 5, 6}});
    CHECK(cloud.fields.empty());
  }
}

TEST_CASE("PLY text rows may straddle the read buffer") {
  constexpr int count = 30'000;
  std::string text = ply("ascii", "element vertex ", count, "\n", xyz);
  PointList expected;
  for (int i = 0; i < count; ++i) {
    text += std::to_string(i) + " 0.5 -1\n";
    expected.push_back({1.0 * i, 0.5, -1});
  }
  CHECK(read_ply(text).points == expected);
}

TEST_CASE("PLY text declared as float keeps the digits that map coordinates need") {
  CHECK(read_ply(ascii("0.1 0.1 0.1\n1 1 1\n")).points[0] == mrc::Point<double>{0.1F, 0.1F, 0.1F});
  CHECK(read_ply(ascii("0 5000000.01 0\n1 5000001.02 1\n")).points[0][1] == 5000000.01);
}

TEST_CASE("binary PLY takes either byte order, mixed types and lists anywhere") {
  const std::endian order = GENERATE(std::endian::little, std::endian::big);
  const bool with_list = GENERATE(false, true);
  const std::string list = with_list ? pack(order, std::uint16_t{2}, 7.0F, 7.0F) : "";
  const std::string face = pack(order, std::uint8_t{3}, 0, 1, 1);
  const std::string header =
      ply(order == std::endian::big ? "binary_big_endian" : "binary_little_endian", one_face,
          "element vertex 2\nproperty short z\nproperty uint16 label\n",
          with_list ? "property list ushort float views\n" : "", "property float64 x\nproperty float y\n", one_face,
          "element camera 1\nproperty int width\n");
  const mrc::Cloud cloud = read_ply(replaced(header, "\n", GENERATE("\n", "\r\n")) + face +
                                    pack(order, std::int16_t{-3}, std::uint16_t{300}) + list + pack(order, 0.1, 2.0F) +
                                    pack(order, std::int16_t{6}, std::uint16_t{1}) + list + pack(order, 4.0, 5.0F) +
                                    face + pack(order, 640) + "\n");
  CHECK(cloud.points == PointList{{0.1, 2, -3}, {4, 5, 6}});
  CHECK(cloud.fields == std::vector<mrc::Field>{{"label", std::vector<std::uint16_t>{300, 1}}});
}

TEST_CASE("non-finite PLY points are dropped with their field values") {
  const mrc::Cloud cloud = read_ply(ascii("1 nan 3 7\n4 5 6 255.0\n", "property uchar red\n"));
  CHECK(cloud.points == PointList{{4, 5, 6}});
  CHECK(cloud.fields == std::vector<mrc::Field>{{"red", std::vector<std::uint8_t>{255}}});
  CHECK(cloud.dropped == 1);
}

TEST_CASE("fields of every PLY type survive writing") {
  const TemporaryFolder folder;
  const mrc::Cloud cloud{{{1, 2, 3}, {4, 5, 6}},
                         {extremes<std::int8_t>("a"), extremes<std::uint8_t>("b"), extremes<std::int16_t>("c"),
                          extremes<std::uint16_t>("d"), extremes<std::int32_t>("e"), extremes<std::uint32_t>("f"),
                          extremes<float>("g"), extremes<double>("h")}};
  mrc::write_cloud(folder / "a.ply", cloud);
  CHECK(mrc::read_cloud(folder / "a.ply").fields == cloud.fields);
}

TEST_CASE("names and types that PLY cannot hold are adapted") {
  const TemporaryFolder folder;
  const std::vector<float> one{1};
  mrc::write_cloud(folder / "a.ply",
                   {{{1, 2, 3}}, {{"x", one}, {"gps time", std::vector<std::int64_t>{-5}}, {"x", one}}});
  CHECK(mrc::read_cloud(folder / "a.ply").fields ==
        std::vector<mrc::Field>{{"x_2", one}, {"gps_time", std::vector<double>{-5}}, {"x_3", one}});
}

TEST_CASE("a damaged PLY header is rejected with its cause") {
  const std::string plain = ascii("1 2 3\n4 5 6\n");
  check_ply_rejected("<html>", "not a PLY file");
  check_ply_rejected("ply\nformat ascii 1.0\n", "ends before end_header");
  check_ply_rejected(replaced(plain, "format ascii 1.0\n", ""), "no format line");
  check_ply_rejected(replaced(plain, "ascii", "zipped"), "line 2: unknown format 'zipped'");
  check_ply_rejected(replaced(plain, "float y", "real y"), "line 5: unknown property type 'real'");
  check_ply_rejected(replaced(plain, "float y", "float w"), "no property 'y'");
  check_ply_rejected(replaced(plain, "element vertex 2\n", ""), "before any element");
  check_ply_rejected(replaced(plain, "vertex 2", "vertex -2"), "impossible count '-2'");
  check_ply_rejected(replaced(plain, "vertex 2", "vertex 0"), "no points");
  check_ply_rejected(replaced(plain, "vertex", "corner"), "no 'vertex' element");
  check_ply_rejected(
      ply(GENERATE("ascii", "binary_big_endian"), "element vertex 9000000000000000000\n", xyz) + "1 2 3\n",
      "the header claims 9000000000000000000");
}

TEST_CASE("damaged PLY data is rejected with its position") {
  check_ply_rejected(ascii("1.00 2.00 3.00\n"), "ends after 1 of 2");
  check_ply_rejected(ascii("1.00 2.00 3\n4 5\n"), "line 9: the row ends without a value for 'z'");
  check_ply_rejected(ascii("1 2 3 4\n4 5 6\n"), "line 8: the row has more values");
  check_ply_rejected(ascii("1 2 3\n4 5,5 6\n"), "line 9: '5,5' is not a valid value for 'y'");
  check_ply_rejected(ascii("1 2 3\n4 5 6\n7 8 9\n"), "line 10: more rows");
  check_ply_rejected(ascii("1 2 3 256\n4 5 6 0\n", "property uchar red\n"), "'256' is not a valid value for 'red'");
  check_ply_rejected(ascii("nan 2 3\n4 -inf 6\n"), "all 2 points have a NaN");

  const std::string point = pack(std::endian::big, 1.0F, 2.0F, 3.0F);
  check_ply_rejected(ply("binary_big_endian", "element vertex 1\n", xyz) + point + point, "more data than the header");
  check_ply_rejected(ply("binary_big_endian", "element vertex 1\n", xyz, one_face) + point + "\3", "claims 3 items");
}

TEST_CASE("PLY text may wrap its vertices, have flags, and spell NaN as Windows did") {
  CHECK(values_of(read_ply(ascii("1 2 3 \n7 \n4 5 6 \n8 \n", "property uchar red\n")), "red") == Values{7, 8});
  CHECK(values_of(read_ply(ascii("1 2 3 1\n4 5 6 0\n", "property bool selected\n")), "selected") == Values{1, 0});
  const mrc::Cloud cloud = read_ply(ascii("1.#INF 2 3 0\n4 5 6 -1.#IND00\n", "property float nx\n"));
  CHECK(cloud.dropped == 1);
  CHECK(std::isnan(values_of(cloud, "nx").at(0)));
}

TEST_CASE("PLY text faces are read alike, whether or not they are plain triangles") {
  std::string text =
      ply("ascii", "element vertex 4\n", xyz, "element face 20002\nproperty list uchar int vertex_indices\n") +
      "0 0 0\n1 0 0\n1 1 0\n0 1 1\n";
  mrc::Faces expected;
  const auto add = [&](const char* row, const std::vector<mrc::Index>& corners) {
    text += row;
    expected.corners.append_range(corners);
    expected.close();
  };
  for (int i = 0; i < 20000; ++i) add(i % 2 == 0 ? "3 0 1 2\n" : "3 0 1 2 \r\n", {0, 1, 2});
  check_ply_rejected(text + "3 0 1 x\n3 0 1 2\n", "line 20014");
  add("4 0 1 2 3\n", {0, 1, 2, 3});
  add("3 3 2 1", {3, 2, 1});
  CHECK(read_ply(text).faces == expected);
}

TEST_CASE("PLY keeps faces and comments, and names what it does not read") {
  mrc::Cloud cloud = read_ply(ply("ascii", "comment plot 7\nobj_info num_cols 5\nelement vertex 5\n", xyz,
                                  "element face 2\nproperty list uchar int vertex_indices\nproperty int part\n"
                                  "element edge 1\nproperty int first\n") +
                              "nan 0 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2 9\n4 1 2 3 4 9\n1\n");
  CHECK(mrc::losses("a.ply", cloud) == std::vector<std::string>{"the face property 'part'", "the element 'edge'"});
  cloud.append({2, 2, 2});
  const mrc::Cloud result = write_and_read("a.ply", write_and_read("a.ply", cloud));
  CHECK(result.faces == mrc::Faces{{0, 1, 2, 3}, {4}});
  CHECK(result.comments == std::vector<std::string>{"plot 7", "obj_info num_cols 5"});
  CHECK(mrc::losses("a.las", result) == std::vector<std::string>{"the faces", "the comments"});
}

TEST_CASE("PLY gets both halves of integers that a double would round") {
  const mrc::Cloud result =
      write_and_read("a.ply", {{{1, 2, 3}}, {{"t", std::vector<std::int64_t>{-(std::int64_t{1} << 60) + 5}}}});
  CHECK(values_of(result, "t_high") == Values{-(1 << 28)});
  CHECK(values_of(result, "t_low") == Values{5});
}

TEST_CASE("PLY gets floats if they hold every measured digit") {
  const auto has_floats = [](const mrc::Cloud& cloud) {
    const TemporaryFolder folder;
    mrc::write_cloud(folder / "a.ply", cloud);
    return folder.read("a.ply").contains("property float x");
  };
  CHECK(has_floats({{{0.1234, 12.5678, 0}, {0.00123456, 1, 1}}}));
  CHECK_FALSE(has_floats({{{0.123456789, 0, 0}, {1, 1, 1}}}));
  CHECK_FALSE(has_floats({{{500'000.1234, 0, 0}, {500'001, 1, 1}}}));
  const mrc::Field generated{"generated", std::vector<std::uint8_t>{0, 1}};
  CHECK(has_floats({{{0.1234, 0, 0}, {0.123456789, 1, 1}}, {generated}}));
  CHECK_FALSE(has_floats({{{5'000'000, 0, 0}, {5'000'000.1, 1, 1}}, {generated}}));
}
