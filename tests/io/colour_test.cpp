#include "io/file_checks.hpp"

using namespace mrc::test;

namespace {

template <class T>
mrc::Cloud coloured(const std::array<std::string, 3>& names, double factor) {
  mrc::Cloud cloud{{{0, 0, 0}, {1, 1, 1}}};
  for (int channel = 0; channel < 3; ++channel)
    cloud.set_field(names[channel],
                    std::vector<T>{static_cast<T>((10 + channel) * factor), static_cast<T>(254 * factor)});
  return cloud;
}

}  // namespace

TEST_CASE("a colour under any usual name and range is written in the format's own") {
  const mrc::Cloud cloud = GENERATE(
      coloured<std::uint8_t>({"diffuse_red", "diffuse_green", "diffuse_blue"}, 1),
      coloured<std::uint16_t>({"red", "green", "blue"}, 1), coloured<std::uint16_t>({"Red", "Green", "Blue"}, 256),
      coloured<std::int32_t>({"r", "g", "b"}, 257), coloured<float>({"rf", "gf", "bf"}, 1.0 / 255));
  CAPTURE(cloud.fields[0].name);
  for (const char* name : {"a.ply", "a.pcd"})
    CHECK(write_and_read(name, cloud).fields == coloured<std::uint8_t>({"red", "green", "blue"}, 1).fields);
  const mrc::Cloud las = write_and_read("a.las", cloud);
  CHECK(values_of(las, "green").at(0) / 257 == Approx(11).margin(0.05));
  CHECK(values_of(las, "blue").at(1) / 257 == Approx(254).margin(1));

  const TemporaryFolder folder;
  mrc::write_cloud(folder / "a.pts", cloud);
  CHECK(folder.read("a.pts") == "2\n0 0 0 -2048 10 11 12\n1 1 1 -2048 254 254 254\n");
  CHECK(mrc::losses("a.pts", cloud).empty());
}

TEST_CASE("a colour that is finer than 8 bits stays beside its bytes") {
  const mrc::Cloud cloud = coloured<std::uint16_t>({"red", "green", "blue"}, 100);
  const mrc::Cloud result = write_and_read("a.ply", cloud);
  CHECK(values_of(result, "red") == Values{3, 99});
  CHECK(values_of(result, "scan_red") == Values{1000, 25400});
}

TEST_CASE("fields with a colour's names but no colour's range stay as they are") {
  const mrc::Cloud cloud = coloured<float>({"r", "g", "b"}, -1);
  CHECK(write_and_read("a.ply", cloud).fields == cloud.fields);
}

TEST_CASE("the colours of OBJ and OFF vertices are read") {
  CHECK(values_of(read_bytes("a.obj", "v 1 2 3 0.25 0.5 1\nv 4 5 6 0 0.75 0\n"), "green") == Values{0.5, 0.75});
  CHECK(read_bytes("a.obj", "v 1 2 3 1.0\n").fields.empty());
  CHECK(values_of(read_bytes("a.off", "CNOFF\n1 0 0\n1 2 3 0 0 1 10 20 30 255\n"), "blue") == Values{30});
}
