// A libFuzzer target for the reader of the file that MRC_FUZZ_FILE names; docs/files.md has the command.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "mrc/io/cloud_file.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const path = std::getenv("MRC_FUZZ_FILE");
  mrc::detail::require(path != nullptr, "set MRC_FUZZ_FILE to a scratch file with the format's extension");
  std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
  try {
    const mrc::Cloud cloud = mrc::read_clouds(path, {.points = 16}).front();
    for (const mrc::Field& field : cloud.fields) cloud.check_field(field);
    std::ostringstream copy;
    if (cloud.las) mrc::detail::write_las(copy, cloud);  // The writer trusts what the reader kept.
  } catch (const mrc::Error&) {                          // Refusal is a right answer.
  }
  return 0;
}
