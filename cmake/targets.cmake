# The targets that applications link. The source tree and the installed package both define them from here, so the
# optional libraries are those of the machine that compiles, and an installed mrc records no path.

set(mrc_oldest_cuda 13.4)

# An older compiler would fail deep in a header.
set(mrc_oldest_GNU 16)
set(mrc_oldest_Clang 22)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${mrc_oldest_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "mrc needs GCC ${mrc_oldest_GNU} or clang ${mrc_oldest_Clang}, or later, but "
    "${CMAKE_CXX_COMPILER} is version ${CMAKE_CXX_COMPILER_VERSION}. Name another in CXX, and configure a new folder.")
endif()

# mrc::mrc. Further arguments go to add_library.
function(mrc_add_library include_dir)
  add_library(mrc::mrc INTERFACE IMPORTED ${ARGN})
  target_include_directories(mrc::mrc INTERFACE ${include_dir})
  target_compile_features(mrc::mrc INTERFACE cxx_std_23)
  target_link_libraries(mrc::mrc INTERFACE Threads::Threads)
  if(MRC_GEOMETRY_ONLY)
    return()
  endif()
  target_link_libraries(mrc::mrc INTERFACE nlohmann_json::nlohmann_json)

  # Optional: Qhull for traits, liblzf for compressed PCD, LASzip for LAZ.
  if(NOT TARGET Qhull::qhull_r)
    find_package(Qhull CONFIG QUIET)
  endif()
  if(TARGET Qhull::qhull_r)
    target_link_libraries(mrc::mrc INTERFACE Qhull::qhull_r)
  endif()
  find_package(liblzf CONFIG QUIET)
  if(liblzf_FOUND)
    target_link_libraries(mrc::mrc INTERFACE liblzf::liblzf)
    target_compile_definitions(mrc::mrc INTERFACE MRC_HAS_LZF)
  endif()
  find_path(MRC_LASZIP_INCLUDE_DIR laszip/laszip_api.h)
  find_library(MRC_LASZIP_LIBRARY laszip)
  if(MRC_LASZIP_INCLUDE_DIR AND MRC_LASZIP_LIBRARY)
    target_include_directories(mrc::mrc SYSTEM INTERFACE ${MRC_LASZIP_INCLUDE_DIR})
    target_link_libraries(mrc::mrc INTERFACE ${MRC_LASZIP_LIBRARY})
    target_compile_definitions(mrc::mrc INTERFACE MRC_HAS_LASZIP)
  endif()
endfunction()

# mrc::cuda, for targets whose .cu files include <mrc/cuda.cuh>. The application chooses the architectures.
function(mrc_add_cuda_library)
  add_library(mrc::cuda INTERFACE IMPORTED ${ARGN})
  target_link_libraries(mrc::cuda INTERFACE mrc::mrc CUDA::cublas)
  target_compile_features(mrc::cuda INTERFACE cuda_std_23)
endfunction()
