#include "mrc/io/table/table_file.hpp"

#include "io/file_checks.hpp"

using namespace mrc::test;

TEST_CASE("a table keeps its counts, numbers, text and gaps") {
  mrc::Table table{{"plant", "status", "points", "height"},
                   {{"7", "done", mrc::Size{12}, 2.0}, {"=A1, \"b\"\n\n c ", "failed", {}, 1e-5}, {"", "a,b", {}, {}}},
                   {"status"}};
  const TemporaryFolder folder;
  mrc::write_table(folder / "a.csv", table);
  mrc::write_table(folder / "a.JSON", table);
  CHECK(folder.read("a.csv") ==
        "plant,status,points,height\n\"7\",done,12,2.0\n\"'=A1, \"\"b\"\"\n\n c \",failed,,1e-05\n\"\",\"a,b\",,\n");
  table.keyword_columns.clear();
  CHECK(mrc::read_table(folder / "a.csv") == table);
  CHECK(mrc::read_table(folder / "a.JSON") == table);
  CHECK(table.column("points") == 2);
  CHECK_THROWS_AS(table.column("width"), std::invalid_argument);
}

TEST_CASE("a table that a spreadsheet saved again reads the same") {
  const TemporaryFolder folder;
  CHECK(mrc::read_table(folder.write("a.csv", "\xEF\xBB\xBFscan;height\r\na.ply;1,5\r\n")) ==
        mrc::Table{{"scan", "height"}, {{"a.ply", 1.5}}});
}

TEST_CASE("a damaged table is refused") {
  const TemporaryFolder folder;
  CHECK_THROWS_WITH(mrc::read_table(folder.write("a.csv", "a,b\n1\n")), Catch::Contains("line 2: expected 2 values"));
  CHECK_THROWS_WITH(mrc::read_table(folder.write("a.csv", "a,b\n1,\"c\n")), Catch::Contains("not closed"));
  CHECK_THROWS_WITH(mrc::read_table(folder.write("a.json", R"([{"a":1},{"b":1}])")), Catch::Contains("other columns"));
}
