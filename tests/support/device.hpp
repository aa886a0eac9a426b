#pragma once

// The back end under test. A build for another one names a header that defines the same two things.

#ifdef MRC_TEST_DEVICE_HEADER
#include MRC_TEST_DEVICE_HEADER
#else

#include <catch2/catch.hpp>

#include "mrc/cpu/cpu.hpp"

namespace mrc::test {

using Device = Cpu;

/// Calls check(device) on each variant of the back end that this machine can run.
template <class Check>
void on_each_device(const Check& check) {
  for (const Isa isa : {Isa::portable, Isa::avx2, Isa::avx512}) {
    if (isa > best_isa()) continue;
    INFO("instruction set " << name(isa));
    Cpu cpu(3, isa);
    check(cpu);
  }
}

}  // namespace mrc::test

#endif
