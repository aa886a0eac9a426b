#pragma once

#include <vector>

#include "mrc/completion/settings.hpp"
#include "mrc/geometry/strays.hpp"
#include "mrc/prior/scan_frame.hpp"

namespace mrc {

/// A scan as the networks see it.
struct FramedScan {
  Frame frame;
  std::vector<Point<float>> points;  ///< Without the strays.
  std::vector<Index> strays;
};

/// Throws mrc::Error if the networks cannot take the scan.
template <GeometryBackend B>
FramedScan frame_scan(B& backend, const Prior& prior, const std::vector<Point<double>>& scan,
                      const CompletionSettings& settings) {
  check_cloud(scan);
  std::vector<Index> strays;
  if (settings.ignore_strays) strays = find_strays(backend, scan);
  if (std::ssize(scan) - std::ssize(strays) < fewest_points) strays.clear();
  const KeptPoints kept{scan, strays};
  const Frame frame = scan_frame(prior, kept.bounds(), settings.up);
  return {frame, kept.in(frame), strays};
}

}  // namespace mrc
