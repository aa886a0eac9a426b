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

TEST_CASE("formats that are only read are refused as outputs") {
  const std::string name = GENERATE("scan.bin", "mesh.obj", "mesh.off", "mesh.STL");
  CHECK(mrc::is_cloud_file(name));
  CHECK_FALSE(mrc::can_write_cloud(name));
  CHECK_THROWS_WITH(mrc::check_cloud_extension(name), Contains("only read") && !Contains(", .obj"));
  CHECK(mrc::can_write_cloud("scan.las"));
}

TEST_CASE("KITTI scans are four floats a point") {
  const std::string bytes = pack(std::endian::little, 1.F, 2.F, 3.F, 0.5F);
  const mrc::Cloud cloud = read_bytes("a.bin", bytes);
  CHECK(cloud.points == PointList{{1, 2, 3}});
  CHECK(values_of(cloud, "intensity") == Values{0.5});
  check_rejected("a.bin", bytes + "1234", "not a KITTI scan");
}

TEST_CASE("headers and lines have limits") {
  std::string header = "ply\nformat ascii 1.0\nelement vertex 1\n";
  while (std::ssize(header) <= mrc::detail::longest_header) header += "property float x\n";
  check_rejected("a.ply", header, "longer than the limit");
  check_rejected("a.xyz", std::string(mrc::detail::longest_line + 2, '1'), "too long");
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
  const std::string name = GENERATE("cloud.ply", "cloud.npy", "cloud.pcd", "cloud.las");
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
