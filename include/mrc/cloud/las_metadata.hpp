#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "mrc/core/points.hpp"

namespace mrc {

/// A variable-length record. Those of the user "LASF_Projection" hold the coordinate reference system.
struct LasRecord {
  std::string user;
  std::uint16_t id = 0;
  std::string description;
  std::string data;
  bool is_extended = false;  ///< Stored after the points.

  bool operator==(const LasRecord&) const = default;
};

/// How a LAS file described some of its extra bytes, and the fields that they became.
struct LasExtraBytes {
  std::string descriptor;
  std::vector<std::string> fields;
};

/// What a LAS or LAZ file holds besides its points, kept so that it can be written again.
struct LasMetadata {
  int minor_version = 4;
  int point_format = 6;
  Point<double> scale{};
  Point<double> offset{};
  double height_unit = 1;  ///< The file's unit of z, in that of x and y, which the cloud has on all axes.
  std::uint16_t source_id = 0;
  std::uint16_t global_encoding = 0;
  std::string project_id;
  std::string system;
  std::uint16_t creation_day = 0;
  std::uint16_t creation_year = 0;
  std::vector<LasRecord> records;
  std::vector<LasExtraBytes> extra_bytes;
};

}  // namespace mrc
