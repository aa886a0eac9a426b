# Installed packages come first; otherwise these pinned versions are downloaded.
include(FetchContent)

macro(mrc_dependency name repository tag)
  FetchContent_Declare(${name}
    GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON
    FIND_PACKAGE_ARGS ${ARGN})
  FetchContent_MakeAvailable(${name})
endmacro()

find_package(Threads REQUIRED)
mrc_dependency(nlohmann_json nlohmann/json v3.11.3 3.11)

# Optional, and never downloaded: liblzf for compressed PCD, LASzip for LAZ.
find_package(liblzf CONFIG QUIET)
find_path(MRC_LASZIP_INCLUDE_DIR laszip/laszip_api.h HINTS ${PROJECT_BINARY_DIR}/laszip/include)
find_library(MRC_LASZIP_LIBRARY laszip HINTS ${PROJECT_BINARY_DIR}/laszip/lib)

if(MRC_BUILD_TOOLS OR MRC_BUILD_TESTS OR MRC_BUILD_BENCHMARKS)
  find_package(Qhull CONFIG REQUIRED)
else()
  find_package(Qhull CONFIG QUIET)  # Only the traits need it.
endif()
if(MRC_BUILD_TOOLS)
  find_path(MRC_STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
  mrc_dependency(CLI11 CLIUtils/CLI11 v2.4.2 2.1)
endif()
if(MRC_BUILD_TESTS)
  mrc_dependency(Catch2 catchorg/Catch2 v2.13.10 2.13)
endif()
if(MRC_BUILD_BENCHMARKS)
  set(BENCHMARK_ENABLE_TESTING OFF)
  mrc_dependency(benchmark google/benchmark v1.8.5 1.7)
endif()
