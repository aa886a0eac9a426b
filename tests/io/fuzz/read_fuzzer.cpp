// A libFuzzer target for the reader of the file that MRC_FUZZ_FILE names; docs/files.md has the command.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "mrc/cloud/point_kinds.hpp"
#include "mrc/io/cloud_file.hpp"
#include "mrc/io/table/table_file.hpp"

namespace {

/// The writers trust what a reader kept.
void use(const mrc::Cloud& cloud) {
  for (const mrc::Field& field : cloud.fields) cloud.check_field(field);
  mrc::point_kinds(cloud);
  mrc::triangulate(cloud);
  std::ostringstream copy;
  for (const auto write : {mrc::detail::write_ply, mrc::detail::write_pcd, mrc::detail::write_las}) write(copy, cloud);
}

/// The size picks one of the ways to read a file.
void read(const std::filesystem::path& path, std::size_t size) {
  if (!mrc::is_cloud_file(path)) {
    mrc::read_table(path);
  } else if (size % 4 == 0) {
    mrc::written_by_mrc(path);
    use(mrc::read_positions(path, {.labels = {"id", "column_0"}, .depth_image = true}));
  } else if (size % 8 == 1) {
    use(mrc::read_clouds(path, {.points = 16}, {.columns = {"id", "x", "y", "z"}}).front());
  } else {
    use(mrc::read_stored_clouds(path).front());
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const path = std::getenv("MRC_FUZZ_FILE");
  mrc::detail::require(path != nullptr, "set MRC_FUZZ_FILE to a scratch file with the format's extension");
  std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
  try {
    read(path, size);
  } catch (const mrc::Error&) {
    return 0;  // Refusal is a right answer.
  }
  return 0;
}
