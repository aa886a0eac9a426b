#include "engine_on.hpp"
#include "mrc/cuda.cuh"

extern "C" mrc::cli::Engine* mrc_new_cuda_engine() { return new mrc::cli::EngineOn<mrc::Cuda>(); }
