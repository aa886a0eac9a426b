#pragma once

// The CUDA back end. Compile the files that include it with nvcc, and link mrc::cuda.

#include "mrc/cuda/cuda.cuh"
