cmake_minimum_required(VERSION 3.24)
project(mrc VERSION 0.0.1 DESCRIPTION "Completion of partial 3D scans" LANGUAGES CXX)

option(MRC_BUILD_TOOLS "Build the mrc command and the examples" ${PROJECT_IS_TOP_LEVEL})
option(MRC_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MRC_BUILD_BENCHMARKS "Build mrc_bench" ${PROJECT_IS_TOP_LEVEL})

include(cmake/dependencies.cmake)

add_library(mrc_headers INTERFACE)
add_library(mrc::mrc ALIAS mrc_headers)
target_include_directories(mrc_headers INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(mrc_headers INTERFACE cxx_std_20)
target_link_libraries(mrc_headers INTERFACE Threads::Threads nlohmann_json::nlohmann_json)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")  # The kernels vectorise by hand, so -O3 would only cost build time.
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
endif()

include(cmake/cuda.cmake)

if(MRC_BUILD_TOOLS)
  add_subdirectory(tools)
  add_subdirectory(examples)
endif()
if(MRC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(MRC_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
