#include <cmath>

#include "io/file_checks.hpp"
#include "mrc/core/random.hpp"

using namespace mrc::test;

TEST_CASE("text as people and spreadsheets save it gives the clean file's cloud") {
  const std::string text = GENERATE(
      "x,y,z,label\n1.5,2,3,7\n4,5000000.25,-6,8\n", "\xEF\xBB\xBFX;Y;Z;LABEL\r\n1,5;2;3;7\r\n4;5000000,25;-6;8",
      "x\ty\tz\tlabel\r1,5\t2\t3\t7\r4\t5000000,25\t-6\t8\r",
      "\"x\",\"y\",\"z\",\"label\"\n\"1,5\",\"2\",\"3\",\"7\"\n\"4\",\"5000000,25\",\"-6\",\"8\"\n",
      "label, z, x, y\n7, 3, 1.5, 2\n8, -6, 4, 5000000.25\n",
      "Plot 3 of 12, day 5,,,\n,,,\nx,y,z,label\n\n1.5,2,3,7\n,,,\n4,5000000.25,-6,8\n\n",
      "sep=;\n;X (m);Y (m);Z (m);Label;\n;1.5;2;3;7;\n;4;5000000.25;-6;8;\n",
      "Easting,Northing,Elevation,label\nm,m,m,\n1.5,2,3,7\n4,5000000.25,-6,8\n",
      "//X Y Z label\n2\n  1.5   2 3 7 \n# a remark\n+4 5.00000025e6\t-6 8.0\n",
      "# columns: x y z label\n1.5 2 3 7\n4 5000000.25 -6 8\n");
  CAPTURE(text);
  const mrc::Cloud cloud = read_bytes("a.txt", text);
  CHECK(cloud.points == PointList{{1.5, 2, 3}, {4, 5000000.25, -6}});
  CHECK(cloud.fields == std::vector<mrc::Field>{{"label", std::vector<std::uint8_t>{7, 8}}});
}

TEST_CASE("without a header the first three numbers are the coordinates") {
  const mrc::Cloud cloud =
      read_bytes("a.xyz", "# x y z are in metres here\nleaf 1 2 3 300\nstem 4 5 6 -1\nleaf 7 8 9 0\n");
  CHECK(cloud.points == PointList{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}});
  CHECK(values_of(cloud, "column_0") == Values{1, 2, 1});
  CHECK(cloud.fields.at(1) == mrc::Field{"column_4", std::vector<std::int32_t>{300, -1, 0}});
}

TEST_CASE("missing coordinates drop a row, and other missing values are NaN") {
  const mrc::Cloud cloud = read_bytes("a.csv", "x,y,z,t\n,2,3,1\n#DIV/0!,2,3,1\n1,nan,3,1\n1,2,3,NA\n");
  CHECK(cloud.dropped == 3);
  CHECK(cloud.dropped_rows == std::vector<mrc::Index>{0, 1, 2});
  CHECK(std::isnan(values_of(cloud, "t").at(0)));
}

TEST_CASE("the quick way through plain rows gives the correctly rounded numbers") {
  mrc::Random random(8);
  std::string text = "0.5 0.5 0.5\n";
  PointList expected{{0.5, 0.5, 0.5}};
  for (int row = 0; row < 6000; ++row) {
    for (double& coordinate : expected.emplace_back()) {
      std::string number = random.below(2) == 0 ? "-" : "";
      const mrc::Size digits = 1 + random.below(19), point = random.below(digits + 1);
      for (mrc::Size i = 0; i < digits; ++i) number += (i == point ? "." : "") + std::to_string(random.below(10));
      if (random.below(20) == 0) number += "e-3";
      coordinate = std::stod(number);
      text += number + std::string(1 + random.below(2), ' ');
    }
    text += random.below(2) == 0 ? "\n" : "\r\n";
  }
  CHECK(read_bytes("a.xyz", text).points == expected);
  check_rejected("a.xyz", "1.5 2 3\n1.5-2 3\n", "line 2");
  check_rejected("a.xyz", "1.5 2 3 leaf\n1.5 2 3 4\n", "mixes numbers and words");
}

TEST_CASE("PTS has counts and fixed columns") {
  const mrc::Cloud cloud = read_bytes("a.pts", "1\n1 2 3 -100 10 20 30\n1\n4 5 6 200 11 21 31\n");
  CHECK(values_of(cloud, "intensity") == Values{-100, 200});
  CHECK(values_of(cloud, "blue") == Values{30, 31});
  CHECK(write_and_read("a.pts", cloud).fields == cloud.fields);
  check_rejected("a.pts", "4000000000\n1 2 3\n", "claims 4000000000 points");
}

TEST_CASE("ambiguous or damaged text is refused with the cause") {
  check_rejected("a.csv", "x,y,z\n1,5,2,5,3,5\n", "decimal commas");
  check_rejected("a.txt", "1,234\t2\t3\n", "decimals or thousands");
  check_rejected("a.csv", "1.234;2,5;3\n", "both points and commas");
  check_rejected("a.csv", "id,a,b,c\n1,2,3,4\n", "which columns are x, y and z");
  check_rejected("a.csv", ",2,3,4\n1,2,3,4\n", "empty in the first row");
  check_rejected("a.xyz", "1 2 3m\n4 5 6\n", "line 1");
  check_rejected("a.xyz", "1 2 3\n4 5\n", "line 2: expected 3 values");
  check_rejected("a.xyz", "1 2 3\n4 5 six\n", "'six'");
  check_rejected("a.xyz", "1 2 3 4\n4 5 6 7%\n", "mixes numbers and words");
  check_rejected("a.txt", "Notes on the scans\n", "no points");
  check_rejected("a.txt", "\xFF\xFEx", "UTF-16");
  std::string wide;
  for (mrc::Size column = 0; column <= mrc::detail::most_columns; ++column) wide += "1 ";
  check_rejected("a.xyz", wide, "more columns than the limit");
}

TEST_CASE("a table of positions needs no heights, and its first row is never taken for a title") {
  const TemporaryFolder folder;
  CHECK(mrc::read_positions(folder.write("a.csv", "id,y,x\n7,2,1\n")).points == PointList{{1, 2, 0}});
  CHECK(mrc::read_positions(folder.write("a.csv", "name, x, y\nA, 1.5, 2\n")).points == PointList{{1.5, 2, 0}});
  CHECK(mrc::read_positions(folder.write("a.csv", "name,x,y\nA,,2\nB,3,4\n")).dropped == 1);
  CHECK_THROWS_WITH(mrc::read_positions(folder.write("a.csv", "name,x,y\nA,about 1,2\nB,3,4\n")),
                    Catch::Contains("line 2"));
  CHECK_THROWS_WITH(mrc::read_positions(folder.write("a.csv", "x,y\n－１．５,２\n3,4\n")), Catch::Contains("line 2"));
  CHECK(read_bytes("a.xyz", "２０２４年 ５月 １日\n1 2 3\n").points == PointList{{1, 2, 3}});
  check_rejected("a.csv", "name,x,y,z\n\"two\nlines,1,2,3\n", "quote is not closed");
}

TEST_CASE("labels that are words come back from text, and no spreadsheet runs them") {
  const mrc::Cloud cloud = read_bytes("a.csv", "x,y,z,plant\n1,2,3,\"B 2, \"\"tall\"\"\"\n1,2,4,=cmd()\n1,2,5,\n");
  const std::vector<std::string> words{"B 2, \"tall\"", "=cmd()"};
  CHECK(cloud.fields.at(0).words == words);
  for (const char* name : {"a.csv", "a.xyz"}) {
    const mrc::Field field = write_and_read(name, cloud).fields.at(0);
    CHECK(field.words == words);
    CHECK(field.word(2) == nullptr);
  }
  const TemporaryFolder folder;
  mrc::write_cloud(folder / "a.csv", cloud);
  CHECK_THAT(folder.read("a.csv"), Catch::Contains("1,2,4,\"'=cmd()\"\n"));
}

TEST_CASE("written names stay one cell of plain text") {
  const TemporaryFolder folder;
  const mrc::Cloud cloud{{{1, 2.5, 3}}, {{"=a,b c", std::vector<float>{0.1F}}}};
  mrc::write_cloud(folder / "a.csv", cloud);
  CHECK(folder.read("a.csv") == "x,y,z,_=a_b_c\n1,2.5,3,0.1\n");
  mrc::write_cloud(folder / "a.xyz", {cloud.points});
  CHECK(folder.read("a.xyz") == "1 2.5 3\n");
}
