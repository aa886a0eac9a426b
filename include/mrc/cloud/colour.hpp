#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <optional>
#include <string>

#include "mrc/cloud/cloud.hpp"
#include "mrc/cloud/field_names.hpp"

namespace mrc {

inline constexpr std::array<const char*, 3> colour_channels{"red", "green", "blue"};

/// The fields of a cloud that hold its colour.
struct ColourFields {
  std::array<const Field*, 3> channels{};
  double full = 255;  ///< The value of full brightness: 1, 255 or 65535.

  /// One channel over the whole range of T, which has 8 or 16 bits. A missing value is black.
  template <std::unsigned_integral T>
  std::vector<T> stretched(int channel) const {
    constexpr double most = std::numeric_limits<T>::max();
    const auto* ready = std::get_if<std::vector<T>>(&channels[channel]->values);
    if (ready != nullptr && full == most) return *ready;
    // The high byte is right whether a byte was widened by 256 or by 257.
    const double factor = full > most ? 1.0 / 256 : most / full, rounding = full > most ? 0 : 0.5;
    const auto stretch = [&](const auto& values) {
      std::vector<T> result(values.size());
      std::ranges::transform(values, result.begin(),
                             [&](double value) { return value > 0 ? value * factor + rounding : 0; });
      return result;
    };
    return std::visit(stretch, channels[channel]->values);
  }

  /// Whether the values stand for bytes, so that 8 bits lose nothing.
  bool is_8_bit() const {
    constexpr double printing_error = 0.13;  // Of a byte that was printed as a fraction with three decimals.
    const auto is_byte = [&](double value) {
      if (full == 65535) return static_cast<int>(value) % 256 == 0 || static_cast<int>(value) % 257 == 0;
      const double byte = value * 255 / full;
      return std::abs(byte - std::rint(byte)) < printing_error;
    };
    const auto all_bytes = [&]<class T>(const std::vector<T>& values) {
      if (std::integral<T> && full == 255) return true;
      return std::ranges::all_of(values, [&](double value) { return std::isnan(value) || is_byte(value); });
    };
    return std::ranges::all_of(channels, [&](const Field* field) { return std::visit(all_bytes, field->values); });
  }
};

namespace detail {

/// No format says what the range of a colour is, or keeps to what it says. Nothing if the values fit none.
inline std::optional<ColourFields> with_range(const std::array<const Field*, 3>& channels) {
  double least = 0, most = 0;
  bool has_fractions = false;
  const auto include = [&]<class T>(const std::vector<T>& values) {
    has_fractions = has_fractions || std::floating_point<T>;
    T low = 0, high = 0;
    for (const T value : values) {
      low = std::min(low, value);
      high = std::max(high, value);
    }
    least = std::min<double>(least, low);
    most = std::max<double>(most, high);
  };
  for (const Field* field : channels) std::visit(include, field->values);
  if (least < 0 || most > 65535) return std::nullopt;
  const bool is_named_fraction = loose_name(channels[0]->name) == "rf";
  return ColourFields{channels, most <= 1 && (has_fractions || is_named_fraction) ? 1. : most <= 255 ? 255. : 65535.};
}

}  // namespace detail

/// Finds the channels under the names that tools give them, such as red, R, Rf and diffuse_red.
inline std::optional<ColourFields> find_colour(const Cloud& cloud) {
  for (const std::string prefix : {"", "diffuse", "scalar", "color", "colour"}) {
    for (const auto& names : {colour_channels, {"r", "g", "b"}, {"rf", "gf", "bf"}}) {
      std::array<const Field*, 3> channels{};
      for (int channel = 0; channel < 3; ++channel)
        channels[channel] = detail::find_loosely(cloud, prefix + names[channel]);
      if (std::ranges::all_of(channels, [](const Field* field) { return field != nullptr && field->words.empty(); }))
        return detail::with_range(channels);
    }
  }
  return std::nullopt;
}

}  // namespace mrc
