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

TEST_CASE("raw floats of another width are refused, until they are named") {
  const int width = GENERATE(3, 4, 5, 6, 8);
  mrc::Random random(width);
  std::string bytes;
  for (int row = 0; row < 240; ++row) {
    const std::array<double, 8> values{
        random.uniform(4, 6), random.uniform(-2, 0), random.uniform(), 0.5, row % 32 * 1., 90, 0, -7};
    for (int column = 0; column < width; ++column)
      bytes += pack(std::endian::little, static_cast<float>(values[column]));
  }
  const TemporaryFolder folder;
  mrc::ReadSettings settings;
  if (width != 4) {
    check_rejected("a.bin", bytes, mrc::detail::join("seems to have ", width, " floats"));
    settings.columns = {"x", "y", "z", "a", "b", "c", "d", "e"};
    settings.columns.resize(width);
  }
  CHECK(mrc::read_cloud(folder.write("a.bin", bytes), settings).size() == 240);
}

TEST_CASE("the mark tells the files that were written here") {
  const TemporaryFolder folder;
  const mrc::Cloud cloud{{{1, 2, 3}, {4, 5, 6}}, {{"label", std::vector<float>{1, 2}}}};
  for (const std::string name : {"a.ply", "a.pcd", "a.las", "a.laz", "a.csv", "a.npy"}) {
    if (!mrc::can_write_cloud(name)) continue;
    CAPTURE(name);
    CHECK_FALSE(mrc::written_by_mrc(folder / name));
    mrc::write_cloud(folder / name, cloud);
    CHECK(mrc::written_by_mrc(folder / name) == (name != "a.csv" && name != "a.npy"));
    std::string bytes = folder.read(name);
    if (const std::size_t count = bytes.find(" 2x"); count != std::string::npos) bytes[count + 1] = '3';
    CHECK_FALSE(mrc::written_by_mrc(folder.write(name, bytes)));  // As after another program took a point out.
    CHECK_FALSE(mrc::written_by_mrc(folder.write(name, "other")));
  }
}
