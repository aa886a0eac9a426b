#include "mrc/cuda.cuh"
#include "mrc/engine/make_engine.hpp"

/// The caller owns the result.
extern "C" mrc::Engine* mrc_new_cuda_engine() { return mrc::make_engine<mrc::Cuda>().release(); }
