#pragma once

namespace mrc {

struct ReadSettings {
  int threads = 1;  ///< For decoding LAZ; 0 means one per core.
};

}  // namespace mrc
