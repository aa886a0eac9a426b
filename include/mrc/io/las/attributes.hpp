#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "mrc/io/stream/scalar.hpp"

// Where the values lie in a point record of LAS 1.4, revision 15, which includes the earlier versions' formats.
namespace mrc::detail {

struct LasAttribute {
  std::string name;
  ScalarType type;
  Size start = 0;  ///< Its first byte in a record.
  int bits = 0;    ///< Not zero if it shares its byte.
  int first_bit = 0;
  double scale = 1;
  double offset = 0;
  std::optional<double> no_data = {};  ///< The stored value that stands for none.

  bool is_scaled() const { return scale != 1 || offset != 0; }
  Size end() const { return start + byte_size(type); }
};

inline constexpr Size las_coordinate_bytes = 12;

/// The first byte of each part that only some point formats have, or 0.
struct LasPointFormat {
  Size time, colour, infrared, wave_packet, bytes;
};

inline constexpr std::array<LasPointFormat, 11> las_point_formats{{{0, 0, 0, 0, 20},
                                                                   {20, 0, 0, 0, 28},
                                                                   {0, 20, 0, 0, 26},
                                                                   {20, 28, 0, 0, 34},
                                                                   {20, 0, 0, 28, 57},
                                                                   {20, 28, 0, 34, 63},
                                                                   {22, 0, 0, 0, 30},
                                                                   {22, 30, 0, 0, 36},
                                                                   {22, 30, 36, 0, 38},
                                                                   {22, 0, 0, 30, 59},
                                                                   {22, 30, 36, 38, 67}}};

inline bool is_extended_las_format(int point_format) { return point_format >= 6; }

/// All but the coordinates, in the order of a record.
inline std::vector<LasAttribute> las_standard_attributes(int point_format) {
  std::vector<LasAttribute> attributes;
  Size bit = 8 * las_coordinate_bytes;
  const auto add_bits = [&](const char* name, int bits) {
    attributes.push_back({name, std::uint8_t{}, bit / 8, bits, static_cast<int>(bit % 8)});
    bit += bits;
  };
  const auto add = [&](const char* name, const ScalarType& type) {
    attributes.push_back({name, type, bit / 8});
    bit += 8 * byte_size(type);
  };
  add("intensity", std::uint16_t{});
  if (is_extended_las_format(point_format)) {
    for (const char* name : {"return_number", "number_of_returns"}) add_bits(name, 4);
    for (const char* name : {"synthetic", "key_point", "withheld", "overlap"}) add_bits(name, 1);
    add_bits("scanner_channel", 2);
    for (const char* name : {"scan_direction_flag", "edge_of_flight_line"}) add_bits(name, 1);
    for (const char* name : {"classification", "user_data"}) add(name, std::uint8_t{});
    add("scan_angle", std::int16_t{});
  } else {
    for (const char* name : {"return_number", "number_of_returns"}) add_bits(name, 3);
    for (const char* name : {"scan_direction_flag", "edge_of_flight_line"}) add_bits(name, 1);
    add_bits("classification", 5);
    for (const char* name : {"synthetic", "key_point", "withheld"}) add_bits(name, 1);
    add("scan_angle_rank", std::int8_t{});
    add("user_data", std::uint8_t{});
  }
  add("point_source_id", std::uint16_t{});
  const LasPointFormat& format = las_point_formats[point_format];
  if (format.time != 0) add("gps_time", double{});
  if (format.colour != 0) {
    for (const char* name : {"red", "green", "blue"}) add(name, std::uint16_t{});
  }
  if (format.infrared != 0) add("nir", std::uint16_t{});
  if (format.wave_packet != 0) {
    add("wavepacket_index", std::uint8_t{});
    add("wavepacket_offset", std::uint64_t{});
    add("wavepacket_size", std::uint32_t{});
    for (const char* name : {"return_point_wave_location", "x_t", "y_t", "z_t"}) add(name, float{});
  }
  return attributes;
}

}  // namespace mrc::detail
