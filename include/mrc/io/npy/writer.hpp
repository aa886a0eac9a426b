#pragma once

#include <cstdint>
#include <ostream>
#include <string>

#include "mrc/io/npy/header.hpp"
#include "mrc/io/stream/record_writer.hpp"

namespace mrc::detail {

/// Version 1.0, points x 3, without the fields.
inline void write_npy(std::ostream& stream, const Cloud& cloud) {
  const ScalarType coordinates = coordinate_type(cloud.points);
  std::string dictionary = "{'descr': '<f" + std::to_string(byte_size(coordinates)) +
                           "', 'fortran_order': False, 'shape': (" + std::to_string(cloud.size()) + ", 3), }";

  // The format ends the header with a newline and starts the data on a multiple of 64 bytes.
  std::string prefix = join(npy_signature, '\1', '\0', "..");
  dictionary.resize(round_up(std::ssize(prefix) + std::ssize(dictionary) + 1, 64) - std::ssize(prefix), ' ');
  dictionary.back() = '\n';
  store_little_endian<std::uint16_t>(dictionary.size(), &prefix[prefix.size() - 2]);
  stream << prefix << dictionary;
  write_records(stream, cloud.points, coordinates);
}

}  // namespace mrc::detail
