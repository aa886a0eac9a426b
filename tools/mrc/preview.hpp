#pragma once

// Pictures of completions, for a quick look at whether to believe them.

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "mrc/geometry/frame.hpp"

namespace mrc::cli {

/// A completion, thinned and rounded to about 30 kB so that thousands fit in memory. Empty by default.
struct Preview {
  static constexpr int steps = 2047;
  using Cloud = std::vector<std::array<std::int16_t, 3>>;

  Cloud measured, added;  ///< With z up, and from -steps to steps along the longest side.
  double radius = 0;      ///< The length of `steps`, in the scan's units.
};

/// The first `measured` points are the scan's, and the rest were added. Far stray points are left out.
Preview make_preview(std::span<const Point<double>> points, Size measured, Axis up);

/// Front, side and top views, with a legend and a scale bar.
void write_picture(const std::filesystem::path& png, const Preview& preview);

/// One self-contained page: the report's rows as a table, each beside its preview, which can be turned.
void write_page(const std::filesystem::path& html, const nlohmann::ordered_json& rows,
                const std::vector<Preview>& previews);

}  // namespace mrc::cli
