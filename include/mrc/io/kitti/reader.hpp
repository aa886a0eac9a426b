#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "mrc/io/stream/input_checks.hpp"
#include "mrc/io/stream/record_layout.hpp"

namespace mrc::detail {

/// The number of floats in a point, as far as the values show: each is most like the same value of the next point.
inline Size likely_point_width(std::string_view bytes, Size usual) {
  constexpr Size widest = 12, fewest_values = 256, most_values = 512;
  constexpr double clearly_less = 0.8;
  const Size count = std::min(std::ssize(bytes) / 4 - widest, most_values);
  if (count < fewest_values) return usual;
  const auto unlikeness = [&](Size width) {
    double sum = 0;
    for (Size at = 0; at < count; ++at) {
      const double a = load_little_endian<float>(&bytes[4 * at]),
                   b = load_little_endian<float>(&bytes[4 * (at + width)]);
      const double difference = std::abs(a - b) / (std::abs(a) + std::abs(b));
      sum += std::isnan(difference) ? (a == b || std::isnan(a) == std::isnan(b) ? 0 : 1) : difference;
    }
    return sum;
  };
  Size best = usual;
  double least = unlikeness(usual);
  for (Size width = 3; width <= widest; ++width) {
    if (const double found = unlikeness(width); found < clearly_less * least) {
      best = width;
      least = found;
    }
  }
  return best;
}

/// Floats without a header: x, y, z and intensity, unless the settings name others.
inline Cloud read_kitti(FileReader& reader, const ReadSettings& settings) {
  if (reader.peek(3) == "CCB") reader.fail("this is a CloudCompare project, not a KITTI scan; export it as PLY or LAS");
  constexpr const char* advice = "name the floats of a point, as in --columns x,y,z,intensity,ring";
  std::vector<RecordValue> values;
  values.reserve(settings.columns.size());
  for (const std::string& name : settings.columns) values.push_back({name, 0.F});
  if (values.empty()) {
    values = {{"x", 0.F}, {"y", 0.F}, {"z", 0.F}, {"intensity", 0.F}};
    const Size width = likely_point_width(reader.peek(FileReader::block_bytes), 4);
    if (width != 4) reader.fail("not a KITTI scan: a point seems to have ", width, " floats, not 4; ", advice);
  }
  const RecordLayout layout(reader, std::endian::little, values);
  if (reader.remaining() % layout.record_bytes() != 0) {
    reader.fail("truncated, or not a KITTI scan: ", reader.remaining(), " bytes are not a whole number of points of ",
                values.size(), " floats; if there are more or fewer, ", advice);
  }
  const Size count = reader.remaining() / layout.record_bytes();
  check_point_count(reader, count);
  return layout.read_packed(reader, count);
}

}  // namespace mrc::detail
