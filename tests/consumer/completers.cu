// In place of completers.cpp, so that nvcc compiles the CPU's kernels and networks as well.

#include <mrc/cuda.cuh>
#include <mrc/mrc.hpp>

template class mrc::Completer<mrc::Cpu>;
template class mrc::Completer<mrc::Cuda>;
