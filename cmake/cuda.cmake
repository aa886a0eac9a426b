# Decides whether this build has CUDA, and enables the language only for mrc's own programs.
include(CheckLanguage)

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

if(mrc_builds_programs)
  # The oldest supported GPU and the H100. Every other GPU compiles the PTX of one of them when a program starts.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75 90 CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
endif()
find_package(CUDAToolkit ${mrc_oldest_cuda} REQUIRED)
mrc_add_cuda_library(GLOBAL)
