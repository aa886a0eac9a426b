#pragma once

#include <array>
#include <cstdint>
#include <ostream>
#include <string>

#include "mrc/cloud/cloud.hpp"
#include "mrc/io/npy/header.hpp"
#include "mrc/io/stream/record_writer.hpp"

namespace mrc::detail {

/// Version 1.0, points x 3, without the fields.
inline void write_npy(std::ostream& stream, const Cloud& cloud) {
  const ScalarType coordinates = coordinate_type(cloud.points);
  std::string dictionary = "{'descr': '<f" + std::to_string(byte_size(coordinates)) +
                           "', 'fortran_order': False, 'shape': (" + std::to_string(cloud.size()) + ", 3), }";

  // The format ends the header with a newline and starts the data on a multiple of 64 bytes.
  std::array<char, 4> version_and_length{1, 0};
  const Size prefix_bytes = std::ssize(npy_signature) + std::ssize(version_and_length);
  dictionary.resize(round_up(prefix_bytes + std::ssize(dictionary) + 1, 64) - prefix_bytes, ' ');
  dictionary.back() = '\n';
  store_little_endian(static_cast<std::uint16_t>(dictionary.size()), &version_and_length[2]);

  stream << npy_signature;
  stream.write(version_and_length.data(), version_and_length.size());
  stream << dictionary;
  write_records(stream, cloud.points, coordinates);
}

}  // namespace mrc::detail
