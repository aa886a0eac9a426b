#pragma once

#include <filesystem>
#include <format>
#include <fstream>
#include <optional>
#include <string>

#include "mrc/core/checksum.hpp"

namespace mrc {

/// Tells one version of a file from another, by its size and both its ends, so that a large file costs no more than a
/// small one. A completion's added points are at its end, and a prior's checksum at its start. None if it is no file.
inline std::optional<std::string> fingerprint(const std::filesystem::path& path) {
  constexpr std::uintmax_t most_bytes = 1 << 14;
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  std::string part(std::min(size, most_bytes), '\0');
  detail::Checksum checksum;
  for (const std::uintmax_t start : {std::uintmax_t{0}, size - part.size()}) {
    file.seekg(static_cast<std::streamoff>(start)).read(part.data(), std::ssize(part));
    checksum.add(part);
  }
  return std::format("{}:{:016x}", size, checksum.value());
}

}  // namespace mrc
