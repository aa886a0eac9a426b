// A libFuzzer target for the reader of priors; docs/priors.md has the command.
#include <cstddef>
#include <cstdint>
#include <sstream>

#include "mrc/prior/prior_file.hpp"

namespace {

/// With the right checksum, which no mutation would hit, so that the checks behind it are reached.
std::string resealed(std::span<const std::byte> bytes) {
  mrc::detail::SafetensorsReader reader(bytes);
  mrc::detail::Metadata metadata = reader.metadata();
  const mrc::NamedTensors tensors = reader.tensors();
  metadata["checksum"] = mrc::detail::prior_checksum(metadata, tensors);
  std::ostringstream file;
  mrc::detail::write_safetensors(file, metadata, tensors);
  return file.str();
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string file;
  try {
    file = resealed(std::as_bytes(std::span(data, size)));
  } catch (const std::exception&) {
    file.assign(reinterpret_cast<const char*>(data), size);
  }
  try {
    mrc::load_prior(std::as_bytes(std::span(file)));
  } catch (const mrc::Error&) {
    return 0;  // Refusal is a right answer.
  }
  return 0;
}
