# mrc::cuda, for targets whose .cu files include <mrc/cuda.cuh>. The application chooses the architectures.
include(CheckLanguage)

set(mrc_oldest_cuda 12)
if(NOT DEFINED MRC_CUDA)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    find_package(CUDAToolkit ${mrc_oldest_cuda} QUIET)
  endif()
endif()
option(MRC_CUDA "Provide the CUDA back end, mrc::cuda" ${CUDAToolkit_FOUND})
if(NOT MRC_CUDA)
  return()
endif()

if(PROJECT_IS_TOP_LEVEL OR MRC_BUILD_TOOLS OR MRC_BUILD_TESTS OR MRC_BUILD_BENCHMARKS)
  # The oldest supported GPU and the H100. Every other GPU compiles the PTX of one of them when a program starts.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75 90 CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
endif()
find_package(CUDAToolkit ${mrc_oldest_cuda} REQUIRED)

add_library(mrc_cuda INTERFACE)
add_library(mrc::cuda ALIAS mrc_cuda)
if(CMAKE_VERSION VERSION_LESS 3.25.2)  # Older versions do not know that nvcc has C++20.
  target_compile_options(mrc_cuda INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
else()
  target_compile_features(mrc_cuda INTERFACE cuda_std_20)
endif()
target_link_libraries(mrc_cuda INTERFACE mrc::mrc CUDA::cublas)
