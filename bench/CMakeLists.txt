# The priors are named from the top of the source tree, so that the programs also run in a copy of it.
add_library(mrc_bench_rows INTERFACE)
target_compile_definitions(mrc_bench_rows INTERFACE MRC_PRIORS_DIR="priors")
target_link_libraries(mrc_bench_rows INTERFACE mrc::mrc benchmark::benchmark)

set(NANOFLANN_BUILD_EXAMPLES OFF CACHE INTERNAL "")
set(NANOFLANN_BUILD_TESTS OFF CACHE INTERNAL "")
mrc_dependency(nanoflann github.com/jlblancoc/nanoflann 1.14.0 GIT_SHALLOW ON FIND_PACKAGE_ARGS)

# peers.py loads these two. Only the peer gets its best flags, and in a library of its own they reach no other code.
add_library(mrc_bench_nanoflann SHARED c_interface/nanoflann.cpp)
target_link_libraries(mrc_bench_nanoflann PRIVATE nanoflann::nanoflann)
target_compile_options(mrc_bench_nanoflann PRIVATE -O3 -march=native -fvisibility-inlines-hidden)
add_library(mrc_bench_kernels MODULE c_interface/mrc.cpp)
target_link_libraries(mrc_bench_kernels PRIVATE mrc::mrc)

add_executable(mrc_bench cpu_bench.cpp)
target_link_libraries(mrc_bench PRIVATE mrc_bench_rows mrc_bench_nanoflann)
add_dependencies(mrc_bench mrc_bench_kernels)

if(MRC_CUDA)
  add_executable(mrc_bench_cuda cuda_bench.cu)
  target_link_libraries(mrc_bench_cuda PRIVATE mrc_bench_rows mrc::cuda)
  set_target_properties(mrc_bench_cuda PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

add_executable(mrc_dump_steps dump_steps.cpp)
target_link_libraries(mrc_dump_steps PRIVATE mrc::mrc)

add_executable(mrc_accuracy accuracy.cpp)
target_link_libraries(mrc_accuracy PRIVATE mrc::mrc)

mrc_compile_quickly(mrc_bench mrc_bench_kernels mrc_accuracy)
