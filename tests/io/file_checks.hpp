#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <catch2/catch.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "mrc/io/cloud_file.hpp"
#include "support/temporary_folder.hpp"

namespace mrc::test {

using PointList = std::vector<Point<double>>;

template <class... Values>
std::string pack(std::endian order, Values... values) {
  std::string packed;
  const auto append = [&](auto value) {
    auto bytes = std::bit_cast<std::array<char, sizeof(value)>>(value);
    if (order != std::endian::native) std::reverse(bytes.begin(), bytes.end());
    packed.append(bytes.data(), bytes.size());
  };
  (append(values), ...);
  return packed;
}

using Values = std::vector<double>;

/// Empty if there is no such field.
inline Values values_of(const Cloud& cloud, std::string_view name) {
  Values values;
  const Field* field = cloud.find_field(name);
  for (Size row = 0; field != nullptr && row < cloud.size(); ++row) values.push_back((*field)[row]);
  return values;
}

inline Cloud write_and_read(std::string_view name, const Cloud& cloud) {
  const TemporaryFolder folder;
  write_cloud(folder / name, cloud);
  return read_cloud(folder / name);
}

inline Cloud read_bytes(std::string_view name, std::string_view bytes) {
  const TemporaryFolder folder;
  return read_cloud(folder.write(name, bytes));
}

inline void check_rejected(std::string_view name, std::string_view bytes, const std::string& cause) {
  CHECK_THROWS_MATCHES(read_bytes(name, bytes), FileError,
                       Catch::Predicate<FileError>(
                           [&](const FileError& error) {
                             UNSCOPED_INFO(error.what());
                             const std::string_view message = error.what();
                             return message.find(name) != std::string_view::npos &&
                                    message.find(cause) != std::string_view::npos;
                           },
                           "names the file and says: " + cause));
}

}  // namespace mrc::test
