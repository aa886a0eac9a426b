#pragma once

#include <bit>

#include "mrc/io/stream/input_checks.hpp"
#include "mrc/io/stream/record_layout.hpp"

namespace mrc::detail {

/// Four floats for each point, and no header.
inline Cloud read_kitti(FileReader& reader, const ReadSettings&) {
  if (reader.peek(3) == "CCB") reader.fail("this is a CloudCompare project, not a KITTI scan; export it as PLY or LAS");
  const RecordLayout layout(reader, std::endian::little, {{"x", 0.F}, {"y", 0.F}, {"z", 0.F}, {"intensity", 0.F}});
  if (reader.remaining() % layout.record_bytes() != 0) {
    reader.fail("truncated, or not a KITTI scan: ", reader.remaining(),
                " bytes are not a whole number of points of four floats");
  }
  const Size count = reader.remaining() / layout.record_bytes();
  check_point_count(reader, count);
  return layout.read_packed(reader, count);
}

}  // namespace mrc::detail
