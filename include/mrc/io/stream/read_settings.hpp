#pragma once

#include <string>
#include <vector>

namespace mrc {

/// What settles a file that is ambiguous.
struct ReadSettings {
  int threads = 1;                        ///< For decoding LAZ; 0 means one per core.
  std::vector<std::string> columns = {};  ///< Names for all columns of text, NPY or raw floats, with x, y and z.
  std::vector<std::string> labels = {};   ///< Columns of text in which 1.1 is not 1.10, and words may be among numbers.
  bool depth_image = false;               ///< An NPY array of height x width x 3 is one scan, not a stack of clouds.
};

}  // namespace mrc
