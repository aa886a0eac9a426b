#include <catch2/catch.hpp>
#include <cstdlib>
#include <iostream>

#include "mrc/cuda/machine.cuh"

namespace {

struct SkipWithoutDevice : Catch::TestEventListenerBase {
  using TestEventListenerBase::TestEventListenerBase;

  void testRunStarting(const Catch::TestRunInfo& /*run*/) override {
    try {
      mrc::detail::gpu::require_device();
    } catch (const mrc::CudaError& error) {
      std::cout << "skipped: " << error.what() << std::endl;
      std::_Exit(MRC_SKIP_RETURN_CODE);
    }
  }
};

}  // namespace

CATCH_REGISTER_LISTENER(SkipWithoutDevice)
