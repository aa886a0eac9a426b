#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mrc/io/las/attributes.hpp"
#include "mrc/io/stream/text.hpp"

namespace mrc::detail {

/// The 192 bytes that describe a value that follows the standard ones in a LAS point record.
struct LasDescriptor {
  static constexpr Size bytes = 192, type_at = 2, options_at = 3, name_at = 4, name_bytes = 32, no_data_at = 40,
                        scale_at = 112, offset_at = 136;
  static constexpr int has_no_data = 1, has_range = 2 | 4, has_scale = 8, has_offset = 16;

  /// Type codes count from 1. Codes 11 to 30 are pairs and triples of these, and 0 is a run of untyped bytes.
  static constexpr std::array<ScalarType, 10> types{std::uint8_t{},  std::int8_t{},  std::uint16_t{}, std::int16_t{},
                                                    std::uint32_t{}, std::int32_t{}, std::uint64_t{}, std::int64_t{},
                                                    float{},         double{}};

  static std::string describe(std::string_view name, const ScalarType& type) {
    std::string descriptor(bytes, '\0');
    descriptor[type_at] = 1 + (std::ranges::find(types, type.index(), &ScalarType::index) - types.begin());
    name.copy(&descriptor[name_at], name_bytes);
    return descriptor;
  }

  /// The stated minimum and maximum need not hold once a cloud has changed.
  static std::string without_range(std::string descriptor) {
    if (descriptor[type_at] != 0) descriptor[options_at] &= ~has_range;
    return descriptor;
  }

  /// A descriptor has its values in the widest type of their kind.
  static double load_widened(const ScalarType& type, const char* bytes) {
    const std::string_view code = scalar_codes[type.index()];
    if (code.starts_with('u')) return static_cast<double>(load_little_endian<std::uint64_t>(bytes));
    if (code.starts_with('i')) return static_cast<double>(load_little_endian<std::int64_t>(bytes));
    return code == "f4" ? static_cast<float>(load_little_endian<double>(bytes)) : load_little_endian<double>(bytes);
  }

  /// One attribute for each component, from byte `start` of a record on. None for an unknown type.
  static std::vector<LasAttribute> attributes(std::string_view descriptor, Size start) {
    const int code = static_cast<unsigned char>(descriptor[type_at]);
    const int options = static_cast<unsigned char>(descriptor[options_at]);
    if (code > 3 * std::ssize(types)) return {};
    const Size components = code == 0 ? options : ceil_div(code, types.size());
    std::string name = until_nul(descriptor.substr(name_at, name_bytes));
    if (name.empty()) name = "extra";

    std::vector<LasAttribute> attributes;
    for (Size component = 0; component < components; ++component) {
      LasAttribute attribute{components == 1 ? name : name + "_" + std::to_string(component),
                             types[code == 0 ? 0 : (code - 1) % types.size()], start};
      const auto number = [&](Size at) { return load_little_endian<double>(&descriptor[at + 8 * component]); };
      if (code != 0 && (options & has_scale) != 0) attribute.scale = number(scale_at);
      if (code != 0 && (options & has_offset) != 0) attribute.offset = number(offset_at);
      if (code != 0 && (options & has_no_data) != 0)
        attribute.no_data = load_widened(attribute.type, &descriptor[no_data_at + 8 * component]);
      start = attribute.end();
      attributes.push_back(attribute);
    }
    return attributes;
  }
};

}  // namespace mrc::detail
