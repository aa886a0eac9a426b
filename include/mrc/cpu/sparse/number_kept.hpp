#pragma once

#include "mrc/core/config.hpp"

namespace mrc::detail {

inline Size number_kept(Index* flags, Size count) {
  Index kept = 0;
  for (Size i = 0; i < count; ++i) {
    const Index flag = flags[i];
    flags[i] = flag != 0 ? kept : no_index;
    kept += flag != 0 ? 1 : 0;
  }
  return kept;
}

}  // namespace mrc::detail
