#include <algorithm>
#include <utility>

#include "io/file_checks.hpp"

using namespace mrc::test;

namespace {

std::string ply_mesh_header(const std::string& format) {
  return "ply\nformat " + format +
         " 1.0\nelement face 2\nproperty list uchar int vertex_indices\nelement vertex 5\n"
         "property float x\nproperty float y\nproperty float z\nend_header\n";
}

}  // namespace

TEST_CASE("a mesh gives its stored vertices, or a sample of its surface by area") {
  // A unit square in z = 0, and a triangle of three times its area in y = 0.
  const std::string vertices = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n0 0 6\n", faces = "4 0 1 2 3\n3 0 1 4\n";
  const std::vector<std::string> corners{"0 0 0", "1 0 0", "1 1 0", "0 0 0", "1 1 0",
                                         "0 1 0", "0 0 0", "1 0 0", "0 0 6"};
  std::string text_stl = "solid a\n", binary_stl = "solid" + std::string(75, ' ') + pack(std::endian::little, 3);
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    if (corner % 3 == 0) text_stl += "facet normal 0 0 0\nouter loop\n";
    if (corner % 3 == 0) binary_stl.append(12, '\0');
    text_stl += "vertex " + corners[corner] + "\n";
    for (const int at : {0, 2, 4})
      binary_stl += pack(std::endian::little, static_cast<float>(corners[corner][at] - '0'));
    if (corner % 3 == 2) text_stl += "endloop\nendfacet\n";
    if (corner % 3 == 2) binary_stl.append(2, '\0');
  }
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.obj",
       "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0 # corner\nvt 0 0\nf 1/1 2/1 \\\n3/1 4/1\nv 0 0 6\nf 1//1 2//1 -1//1\n"},
      {"a.off", "OFF\n# remark\n5 2 0\n" + vertices + faces},
      {"a.off", "OFF5 2 0\n" + vertices + faces},
      {"a.ply", ply_mesh_header("ascii") + faces + vertices},
      {"a.ply",
       ply_mesh_header("binary_big_endian") + pack(std::endian::big, '\4', 0, 1, 2, 3, '\3', 0, 1, 4, 0.F, 0.F, 0.F,
                                                   1.F, 0.F, 0.F, 1.F, 1.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 6.F)},
      {"a.stl", text_stl + "endsolid a\n"},
      {"a.stl", binary_stl}};
  const TemporaryFolder folder;
  for (const auto& file : files) {
    INFO(file.second);
    const auto path = folder.write(file.first, file.second);
    CHECK(mrc::read_stored_clouds(path).at(0).size() == (file.first == "a.stl" ? 9 : 5));
    const PointList sample = mrc::read_clouds(path, {400, 1}).at(0).points;
    CHECK(std::count_if(sample.begin(), sample.end(), [](const auto& p) { return p[2] == 0; }) == 100);
    CHECK(std::count_if(sample.begin(), sample.end(),
                        [](const auto& p) { return p[1] == 0 && 6 * p[0] + p[2] <= 6; }) == 300);
    CHECK(mrc::read_clouds(path, {400, 1}).at(0).points == sample);
    CHECK(mrc::read_clouds(path, {400, 2}).at(0).points != sample);
  }
}

TEST_CASE("a mesh without faces is a cloud") {
  const TemporaryFolder folder;
  CHECK(mrc::read_clouds(folder.write("a.obj", "v 1 2 3\nv nan 0 0\n")).at(0).points == PointList{{1, 2, 3}});
}

TEST_CASE("damaged meshes are refused with the cause") {
  const TemporaryFolder folder;
  CHECK_THROWS_WITH(mrc::read_clouds(folder.write("a.obj", "v 1 2 3\nf 1 1 2\n")), Catch::Contains("not among"));
  CHECK_THROWS_WITH(mrc::read_clouds(folder.write("a.obj", "v 1 2 3\nf 1 1 1\n")), Catch::Contains("no area"));
  check_rejected("a.obj", "v 1 2\n", "line 1: the row ends without a value for 'z'");
  check_rejected("a.obj", "g empty\n", "no points");
  check_rejected("a.off", "OFF\n2000000000 0 0\n1 2 3\n", "truncated");
  check_rejected("a.stl", std::string(80, '\0') + "\xFF\xFF\xFF\x0F", "truncated");
  check_rejected("a.stl", "solid\nvertex 1 2 3\n", "truncated");
}
