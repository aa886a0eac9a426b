#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "mrc/cloud/las_metadata.hpp"
#include "mrc/io/stream/scalar.hpp"
#include "mrc/io/stream/text.hpp"

// The units that the coordinate reference system of a LAS file declares.
namespace mrc::detail {

inline constexpr double foot = 0.3048;  ///< In metres. The US survey foot is longer by 2e-6, and files mix them up.

struct LasUnits {
  bool is_geographic = false;                       ///< x and y are longitude and latitude.
  std::optional<double> across = {}, upwards = {};  ///< In metres.

  /// The unit of z in that of x and y. It is 1 unless the file tells both.
  double height_unit() const {
    const double ratio = across && upwards ? *upwards / *across : 1;
    constexpr double same = 1e-5;
    return std::isnormal(ratio) && ratio > 0 && std::abs(ratio - 1) > same ? ratio : 1;
  }
};

/// From the last UNIT["name", metres] of some well-known text, which is that of its own axes.
inline std::optional<double> last_wkt_unit(std::string_view text) {
  text.remove_prefix(std::min(text.rfind("unit["), text.size()));
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  if (text.substr(0, comma).contains("foot")) return foot;  // Some files give it a length of 1.
  text.remove_prefix(comma + 1);
  return parse_number<double>(trim_blanks(text.substr(0, text.find_first_of(",]"))));
}

inline LasUnits units_of_wkt(std::string_view wkt) {
  const std::string lower = lower_case(wkt);
  const std::string_view text = std::string_view(lower).substr(0, lower.find("targetcrs["));
  const std::size_t vertical =
      std::min({text.find("vert_cs["), text.find("vertcs["), text.find("vertcrs["), text.size()});
  const std::string_view horizontal = text.substr(0, vertical);
  const bool is_projected = horizontal.contains("projcs[") || horizontal.contains("projcrs[");
  const bool is_geographic =
      horizontal.contains("geogcs[") || horizontal.contains("geogcrs[") || horizontal.contains("[ellipsoidal");
  return {is_geographic && !is_projected, last_wkt_unit(horizontal), last_wkt_unit(text.substr(vertical))};
}

/// Without the EPSG's tables, only the commonest systems are known by their codes.
inline LasUnits units_of_geo_keys(std::string_view directory) {
  constexpr int model = 1024, geographic_crs = 2048, projected_crs = 3072, linear_unit = 3076, vertical_crs = 4096,
                vertical_unit = 4099;
  std::map<int, int> keys;
  for (std::size_t at = 8; at + 8 <= directory.size(); at += 8) {
    const auto word = [&](std::size_t index) { return load_little_endian<std::uint16_t>(&directory[at + 2 * index]); };
    if (word(1) == 0) keys[word(0)] = word(3);
  }
  const std::map<int, double> metres{{9001, 1},    {9002, foot}, {9003, foot}, {1025, 0.001},
                                     {1033, 0.01}, {8228, foot}, {6360, foot}};
  const auto unit = [&](int key) {
    return metres.contains(keys[key]) ? std::optional(metres.at(keys[key])) : std::nullopt;
  };
  const int family = keys[projected_crs] / 100, zone = keys[projected_crs] % 100;
  const bool is_utm = family == 326 || family == 327 || (family == 258 && zone <= 38) || (family == 269 && zone <= 23);
  return {keys[model] == 2 || (keys[model] == 0 && keys[geographic_crs] != 0 && keys[projected_crs] == 0),
          unit(linear_unit).or_else([&] { return is_utm ? std::optional(1.0) : std::nullopt; }),
          unit(vertical_unit).or_else([&] { return unit(vertical_crs); })};
}

/// A file may have both kinds of description, and often only one of them gives the unit of height.
inline LasUnits las_units(const LasMetadata& metadata) {
  constexpr int wkt_record = 2112, geo_keys_record = 34735;
  LasUnits units;
  for (const LasRecord& record : metadata.records) {
    if (record.user != "LASF_Projection" || (record.id != wkt_record && record.id != geo_keys_record)) continue;
    const LasUnits found = record.id == wkt_record ? units_of_wkt(record.data) : units_of_geo_keys(record.data);
    units.is_geographic = units.is_geographic || found.is_geographic;
    if (found.across && !found.is_geographic) units.across = found.across;
    if (found.upwards) units.upwards = found.upwards;
  }
  return units;
}

}  // namespace mrc::detail
