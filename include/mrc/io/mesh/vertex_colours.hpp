#pragma once

#include <array>
#include <limits>
#include <string_view>
#include <vector>

#include "mrc/cloud/colour.hpp"
#include "mrc/io/stream/text.hpp"

namespace mrc::detail {

/// The colours that may follow the coordinates in OBJ and OFF.
class VertexColours {
 public:
  /// `rest` is what follows the coordinates of vertex `row`. Anything but three numbers is no colour.
  void add(Size row, std::string_view rest) {
    std::array<float, 3> colour{};
    for (float& value : colour) {
      const auto number = rest.empty() ? std::nullopt : parse_number<float>(take_word(rest));
      if (!number) return;
      value = *number;
    }
    for (int channel = 0; channel < 3; ++channel) {
      channels_[channel].resize(row, missing);
      channels_[channel].push_back(colour[channel]);
    }
  }

  void move_into(Cloud& cloud) {
    for (int channel = 0; channel < 3 && !channels_[channel].empty(); ++channel) {
      channels_[channel].resize(cloud.size(), missing);
      cloud.set_field(colour_channels[channel], std::move(channels_[channel]));
    }
  }

 private:
  static constexpr float missing = std::numeric_limits<float>::quiet_NaN();
  std::array<std::vector<float>, 3> channels_;
};

}  // namespace mrc::detail
