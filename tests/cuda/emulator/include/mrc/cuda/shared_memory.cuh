#pragma once

// Replaces the library's header of this name. Each block gets a fresh allocation full of NaN, so overruns and reads of
// unwritten shared memory both show, as they would not with a static array.

#include "emulator/threads.hpp"

namespace mrc::detail::gpu {

template <class Layout>
Layout& shared_memory() {
  return *static_cast<Layout*>(emulator::place.shared_memory);
}

}  // namespace mrc::detail::gpu
