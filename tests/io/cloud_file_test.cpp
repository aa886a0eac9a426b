#include "io/file_checks.hpp"

using Catch::Contains;
using namespace mrc::test;

TEST_CASE("the extension picks the format, in either case") {
  CHECK(mrc::is_cloud_file("scan.PLY"));
  CHECK_FALSE(mrc::is_cloud_file("ply"));
  CHECK(mrc::keeps_fields("scan.ply"));
  CHECK_FALSE(mrc::keeps_fields("scan.Npy"));
  CHECK_NOTHROW(mrc::check_cloud_extension("scan.npy"));
  CHECK_THROWS_WITH(mrc::check_cloud_extension("scan.doc"), Contains("'.doc'") && Contains(".ply, .npy"));
  CHECK_THROWS_WITH(mrc::read_cloud(TemporaryFolder().path()), Contains("is a folder"));
}

TEST_CASE("coordinates survive exactly, as floats where they can") {
  const TemporaryFolder folder;
  const std::string name = GENERATE("cloud.ply", "cloud.npy");
  constexpr int count = 20'000;  // Several buffers' worth.
  mrc::Cloud cloud;
  for (int i = 0; i < count; ++i) cloud.append({i * 0.25, 0.1F, -1.0 * i});
  const bool needs_double = GENERATE(false, true);
  if (needs_double) cloud.points.back()[1] = 5'000'000.01;

  mrc::write_cloud(folder / name, cloud);
  CHECK(folder.read(name).size() / count == (needs_double ? 24 : 12));
  CHECK(mrc::read_cloud(folder / name).points == cloud.points);
  CHECK(mrc::read_clouds(folder / name).size() == 1);
}

TEST_CASE("a file cut short anywhere is rejected") {
  const TemporaryFolder folder;
  const std::string name = GENERATE("cloud.ply", "cloud.npy");
  mrc::write_cloud(folder / name, {{{1, 2, 3}, {4, 5, 6}}});
  const std::string bytes = folder.read(name);
  for (std::size_t length = 0; length < bytes.size(); ++length) check_rejected(name, bytes.substr(0, length), "");
}

TEST_CASE("write_cloud refuses an empty or inconsistent cloud") {
  const TemporaryFolder folder;
  CHECK_THROWS_WITH(mrc::write_cloud(folder / "a.ply", {}), Contains("no points"));
  const mrc::Cloud uneven{{{1, 2, 3}}, {{"label", std::vector<float>{}}}};
  CHECK_THROWS_AS(mrc::write_cloud(folder / "a.ply", uneven), std::invalid_argument);
  CHECK(folder.entry_count() == 0);
}
