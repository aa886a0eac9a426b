#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <vector>

#include "mrc/cloud/colour.hpp"
#include "mrc/io/stream/record_writer.hpp"

// Colours as the formats with 8 bits a channel have them.
namespace mrc::detail {

/// A cloud's fields with its colour as the bytes red, green and blue. Finer values stay too, as scan_red and so on.
class ByteColourFields {
 public:
  explicit ByteColourFields(const Cloud& cloud) {
    const std::optional<ColourFields> colour = find_colour(cloud);
    for (const Field& field : cloud.fields) {
      if (!colour || !std::ranges::contains(colour->channels, &field)) {
        all_.push_back(&field);
      } else if (made_.empty()) {
        add_colour(*colour);
      }
    }
  }

  const std::vector<const Field*>& all() const { return all_; }
  /// Red, green and blue, or none.
  const std::vector<const Field*>& channels() const { return channels_; }

 private:
  void add_colour(const ColourFields& colour) {
    for (int channel = 0; channel < 3; ++channel)
      channels_.push_back(&made_.emplace_back(colour_channels[channel], colour.stretched<std::uint8_t>(channel)));
    all_.append_range(channels_);
    if (colour.is_8_bit()) return;
    for (const Field* field : colour.channels)
      all_.push_back(&made_.emplace_back("scan_" + field->name, field->values));
  }

  std::deque<Field> made_;
  std::vector<const Field*> all_, channels_;
};

/// Red, green, blue and alpha lie in these bytes of a colour that is packed as PCL does it.
inline constexpr std::array packed_colour_bytes{2, 1, 0, 3};

/// `channels` are fields of bytes.
inline Column pack_colour(const std::vector<const Field*>& channels) {
  std::vector<std::uint32_t> packed(channels.empty() ? 0 : channels.front()->size());
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    const auto& values = std::get<std::vector<std::uint8_t>>(channels[channel]->values);
    const int shift = 8 * packed_colour_bytes[channel];
    for (std::size_t row = 0; row < packed.size(); ++row) packed[row] |= std::uint32_t{values[row]} << shift;
  }
  return packed;
}

/// Replaces the field, if the cloud has it. A packed colour is four bytes, whether they pass for a float or an integer.
inline void unpack_colour(Cloud& cloud, std::string_view name, int channels) {
  const Field* packed = cloud.find_field(name);
  if (packed == nullptr || byte_size(type_of(packed->values)) != 4) return;
  std::vector<char> bytes(4 * cloud.size());
  encode_field({&packed->values, type_of(packed->values)}, 0, cloud.size(), 4, bytes.data());
  auto place = cloud.fields.erase(cloud.fields.begin() + (packed - cloud.fields.data()));
  FieldNames names(cloud);
  for (int channel = 0; channel < channels; ++channel) {
    std::vector<std::uint8_t> values(cloud.size());
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = bytes[4 * row + packed_colour_bytes[channel]];
    const std::string channel_name = names.claim(channel < 3 ? colour_channels[channel] : "alpha");
    place = cloud.fields.insert(place, {channel_name, std::move(values)}) + 1;
  }
}

inline void unpack_colours(Cloud& cloud) {
  unpack_colour(cloud, "rgb", 3);
  unpack_colour(cloud, "rgba", 4);
}

}  // namespace mrc::detail
