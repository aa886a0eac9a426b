# Decides whether this build has CUDA, and enables the language only for mrc's own programs.
set(MRC_CUDA "" CACHE STRING "Provide the CUDA back end, mrc::cuda: ON, OFF, or empty for whenever nvcc is new enough")
if(NOT MRC_CUDA AND NOT MRC_CUDA STREQUAL "")
  return()
endif()

# Asked for its version first, since one that is too old for the host compiler fails with pages of errors.
find_program(mrc_nvcc NAMES ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc
  HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT PATH_SUFFIXES bin NO_CACHE)
set(mrc_nvcc_version none)
if(mrc_nvcc)
  execute_process(COMMAND ${mrc_nvcc} --version OUTPUT_VARIABLE mrc_nvcc_version)
  string(REGEX REPLACE ".*release ([0-9.]+).*" "\\1" mrc_nvcc_version "${mrc_nvcc_version}")
endif()
if(NOT mrc_nvcc_version VERSION_GREATER_EQUAL mrc_oldest_cuda)
  set(mrc_cause "needs nvcc ${mrc_oldest_cuda} or later (found: ${mrc_nvcc_version})")
  if(MRC_CUDA)
    message(FATAL_ERROR "MRC_CUDA ${mrc_cause}. tools/build installs one.")
  endif()
  message(STATUS "mrc: building without CUDA, which ${mrc_cause}")
  return()
endif()
set(MRC_CUDA ON)

# Otherwise the libraries of another installed toolkit may be found first.
if(NOT DEFINED CUDAToolkit_ROOT)
  cmake_path(SET CUDAToolkit_ROOT NORMALIZE ${mrc_nvcc}/../..)
endif()

if(mrc_builds_programs)
  # The oldest supported GPU and the H100. Every other GPU compiles the PTX of one of them when a program starts.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75 90 CACHE STRING "CUDA architectures")
  endif()
  if(NOT DEFINED CMAKE_CUDA_HOST_COMPILER)
    set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
  endif()
  set(CMAKE_CUDA_COMPILER ${mrc_nvcc} CACHE FILEPATH "CUDA compiler")
  enable_language(CUDA)
  if(MRC_QUICK_BUILD)
    set(CMAKE_CUDA_FLAGS_RELEASE "-O0 -DNDEBUG")  # This is for host code. Kernels are optimised as ever.
  endif()
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
endif()
find_package(CUDAToolkit ${mrc_oldest_cuda} REQUIRED)
mrc_add_cuda_library(GLOBAL)

if(PROJECT_IS_TOP_LEVEL)
  # CMake takes the toolkit's folder for one that the loader knows, which a toolkit in a user's folder is not.
  target_link_options(mrc::cuda INTERFACE LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR})
endif()
