#pragma once

#include <bit>

#include "mrc/cloud/cloud.hpp"
#include "mrc/io/stream/input_checks.hpp"
#include "mrc/io/stream/record_layout.hpp"

namespace mrc::detail {

/// Four floats for each point, and no header.
inline Cloud read_kitti(FileReader& reader, const ReadSettings&) {
  if (reader.peek(3) == "CCB") reader.fail("this is a CloudCompare project, not a KITTI scan; export it as PLY or LAS");
  RecordLayout layout(std::endian::little);
  for (int axis = 0; axis < 3; ++axis) layout.add_coordinate(axis, float{});
  layout.add_field("intensity", float{});
  if (reader.remaining() % layout.record_bytes() != 0) {
    reader.fail("truncated, or not a KITTI scan: ", reader.remaining(),
                " bytes are not a whole number of points of four floats");
  }
  const Size count = reader.remaining() / layout.record_bytes();
  check_point_count(reader, count);
  return layout.read_packed(reader, count);
}

}  // namespace mrc::detail
