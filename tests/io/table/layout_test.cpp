#include <format>

#include "io/file_checks.hpp"

using namespace mrc::test;

namespace {

PointList spiral() {
  PointList points;
  for (int row = 0; row < 40; ++row) points.push_back({0.25 + row % 7, 0.125 * (row % 11), 0.5 * row - 0.75});
  return points;
}

/// In `row`, {0} to {2} are the coordinates, {3} counts from 0, {4} from 1, and {5} is an id in no order.
std::string spiral_text(std::string text, std::string_view row) {
  int index = 0;
  for (const auto& [x, y, z] : spiral()) {
    const int number = index + 1, id = index * 37 % 41;
    text += std::vformat(row, std::make_format_args(x, y, z, index, number, id)) + '\n';
    ++index;
  }
  return text;
}

using HeadAndRow = std::pair<std::string, std::string>;

}  // namespace

TEST_CASE("the coordinates are found beside an index, and under the names that programs give") {
  const auto [head, row] = GENERATE(values<HeadAndRow>({
      {"0,1,2\n", "{0},{1},{2}"},
      {"0,00;1,00;2,00\n", "{0};{1};{2}"},
      {"1;2;3;4\r\n", "{0};{1};{2};7\r"},
      {",0,1,2\n", "{5},{0},{1},{2}"},
      {"Unnamed: 0,0,1,2,3\n", "{5},{0},{1},{2},7"},
      {"\"V1\" \"V2\" \"V3\"\n", "\"{5}\" {0} {1} {2}"},
      {"x y z\n", "{4} {0} {1} {2}"},
      {"\"x\" \"y\" \"z\"\n", "\"p{4}\" {0} {1} {2}"},
      {"\"\",\"V1\",\"V2\",\"V3\"\n", "\"{4}\",{0},{1},{2}"},
      {"Column1\tColumn2\tColumn3\tColumn4\n", "{0}\t{1}\t{2}\t{5}"},
      {"", "{3} {0} {1} {2}"},
      {"", "{4}.0,{0},{1},{2},9"},
      {"# scanned with the new rig\n", "{0} {1} {2} 5 {5}"},
      {"#  POINT3D_ID, X, Y, Z, R, G, B, ERROR, TRACK[] as (IMAGE_ID, POINT2D_IDX)\n# Number of points: 40\n",
       "{5} {0} {1} {2} 1 2 3 0.5 {3} 7"},
      {"range,Points:0,Points:1,Points:2\n", "5,{0},{1},{2}"},
      {"range,Point:0,Point:1,Point:2\n", "5,{0},{1},{2}"},
      {"t,Points_m_XYZ:0,Points_m_XYZ:1,Points_m_XYZ:2\n", "5,{0},{1},{2}"},
      {"RANGE (mm),X1 (m),Y1 (m),Z1 (m)\n", "5,{0},{1},{2}"},
      {"normal_x,pos_z,pos_y,pos_x\n", "5,{2},{1},{0}"},
  }));
  CAPTURE(head, row);
  CHECK(read_bytes("a.txt", spiral_text(head, row)).points == spiral());
}

TEST_CASE("a first row that only looks like a header or an index is kept") {
  CHECK(read_bytes("a.xyz", spiral_text("0 1 2\n", "{5} {3} 2")).size() == 41);
  CHECK(read_bytes("a.xyz", spiral_text("x y z\n0 1 2\n", "{0} {1} {2}")).size() == 41);
  CHECK(read_bytes("a.xyz", "0 5 0.5 9\n1 5 0.75 8\n2 5 0.25 7\n").points.at(2) == mrc::Point<double>{2, 5, 0.25});
}

TEST_CASE("columns that could be either are refused, until they are named") {
  const auto [head, row] = GENERATE(values<HeadAndRow>({{"", "{5} {0} {1} {2}"},
                                                        {"# range,east_of,north_of,up\n", "1.5,{0},{1},{2}"},
                                                        {"# range a b c\n", "1.5 {0} {1} {2}"},
                                                        {"# id x y z r\n", "1.5 {0} {1} {2}"},
                                                        {"t,a,b,c\n", "1.5,{0},{1},{2}"}}));
  const std::string text = spiral_text(head, row);
  check_rejected("a.txt", text, "--columns");
  const TemporaryFolder folder;
  const mrc::Cloud cloud = mrc::read_cloud(folder.write("a.txt", text), {.columns = {"id", "x", "y", "z"}});
  CHECK(cloud.points == spiral());
  CHECK(cloud.fields.at(0).name == "id");
  CHECK_THROWS_WITH(mrc::read_cloud(folder / "a.txt", {.columns = {"x", "y", "z"}}),
                    Catch::Contains("expected 3 values"));
}

TEST_CASE("the axes of text share the unit of x, and degrees are refused") {
  for (const char* head : {"x (m),y (m),z (mm)\n", "x_m,y_m,z_mm\n", "x,y,z\nm,m,mm\n"})
    CHECK(read_bytes("a.csv", head + std::string("1,2,500\n")).points == PointList{{1, 2, 0.5}});
  for (const char* head : {"lon,lat,alt\n", "id,Longitude,Latitude\n", "# lon lat h\n", "x [deg],y [deg],z\n"})
    check_rejected("a.csv", head + std::string("5.6,52.1,3.5\n"), "degrees");
}

TEST_CASE("UTF-16 is read in either byte order") {
  const std::endian order = GENERATE(std::endian::little, std::endian::big);
  std::string bytes;
  for (const char16_t unit : std::u16string(u"\uFEFFx\ty\tz\tname\r\n1.5\t2\t3\tm\u00e4is//a\r\n"))
    bytes += pack(order, unit);
  const mrc::Cloud cloud = read_bytes("a.txt", bytes);
  CHECK(cloud.points == PointList{{1.5, 2, 3}});
  CHECK(cloud.fields.at(0).words.at(0) == "m\xC3\xA4is//a");
  check_rejected("a.txt", bytes + pack(order, char16_t{0xD800}, u'a'), "UTF-16");
}

TEST_CASE("a typo in the first row is not taken for a title") {
  check_rejected("a.xyz", "O.5 1.5 2.5\n1.5 2 3\n", "'O.5 1.5 2.5'");
  check_rejected("a.csv", "l5,2O,30\n15,20,30\n", "'l5,2O,30'");
  CHECK(read_bytes("a.xyz", "Plot number 3\n1.5 2 3\n").size() == 1);
  const TemporaryFolder folder;
  CHECK_THROWS_WITH(mrc::read_positions(folder.write("a.txt", "1.25q 3.5\n2.5 3.5\n")), Catch::Contains("1.25q"));
}

TEST_CASE("a table of positions with what may be ids needs a header") {
  const TemporaryFolder folder;
  for (const char* text : {"1 0.5 0.5\n2 1.5 0.75\n", "plant,a,b\n4,0.5,1\n", "0,1\n0.5,0.5\n"})
    CHECK_THROWS_WITH(mrc::read_positions(folder.write("a.txt", text)), Catch::Contains("header"));
  CHECK(mrc::read_positions(folder.write("a.txt", "1 0 0\n2 0 0\n")).points == PointList{{1, 0, 0}, {2, 0, 0}});
}

TEST_CASE("labels that are equal only as numbers stay apart") {
  const TemporaryFolder folder;
  const auto tags = [&](const std::string& rows) {
    return mrc::read_cloud(folder.write("a.csv", "x,y,z,Tag\n" + rows), {.labels = {"tag"}}).fields.at(0);
  };
  CHECK(tags("0.5,0,0,1.1\n1,0,0,1.10\n2,0,0,1.1\n") ==
        mrc::Field{"tag", std::vector<std::uint8_t>{1, 2, 1}, {"1.1", "1.10"}});
  CHECK(tags("0.5,0,0,12\n1,0,0,12b\n").words == std::vector<std::string>{"12", "12b"});
  CHECK(tags("0.5,0,0,12\n1,0,0,7\n") == mrc::Field{"tag", std::vector<std::uint8_t>{12, 7}});
}

TEST_CASE("whole numbers beyond 2^53 are exact") {
  const mrc::Cloud cloud = read_bytes("a.csv", "x,y,z,t,u\n0.5,0,0,1700000000000000001,-9007199254740993\n1,0,0,5,6\n");
  CHECK(cloud.fields == std::vector<mrc::Field>{{"t", std::vector<std::uint64_t>{1'700'000'000'000'000'001, 5}},
                                                {"u", std::vector<std::int64_t>{-9'007'199'254'740'993, 6}}});
}

TEST_CASE("text that was cut is refused where that shows") {
  for (const auto& [name, row] : {HeadAndRow{"a.xyz", "{0:.4f} {1:.4f} {2:.4f}"}, {"a.obj", "v {0} {1} {2:.3f}\r"}}) {
    std::string text = spiral_text("", row);
    text.erase(text.find_last_not_of("\r\n") + 1);
    CHECK(read_bytes(name, text).points == spiral());
    for (const std::size_t cut : {1, 3, 5}) check_rejected(name, text.substr(0, text.size() - cut), "truncated");
  }
  CHECK(read_bytes("a.xyz", spiral_text("", "{0} {1} {2:.3f}") + "# end 2").points == spiral());
  check_rejected("a.asc", spiral_text("//X Y Z\n41\n", "{0} {1} {2}"), "claims 41 points");
  check_rejected("a.obj", "f 1 2 3\nv 0 0 0\nv 0 0 1\n", "truncated");
}

TEST_CASE("quoted text may hold separators and line ends") {
  const mrc::Cloud cloud = read_bytes("a.csv",
                                      "x,y,z,note\n1,2,3,\"1; 2; 3; 4\nb\"\n\xE2\x88\x92"
                                      "4.5,5,6,\"c\n\nd\"\n7,8,9,5\" pot\n");
  CHECK(cloud.points == PointList{{1, 2, 3}, {-4.5, 5, 6}, {7, 8, 9}});
  CHECK(cloud.fields.at(0).words == std::vector<std::string>{"1; 2; 3; 4\nb", "c\n\nd", "5\" pot"});
}
