# The priors are named from the top of the source tree, so that the programs also run in a copy of it.
add_library(mrc_bench_rows INTERFACE)
target_compile_definitions(mrc_bench_rows INTERFACE MRC_PRIORS_DIR="priors")
target_link_libraries(mrc_bench_rows INTERFACE mrc::mrc benchmark::benchmark)

add_executable(mrc_bench cpu_bench.cpp)
target_link_libraries(mrc_bench PRIVATE mrc_bench_rows)

if(MRC_CUDA)
  add_executable(mrc_bench_cuda cuda_bench.cu)
  target_link_libraries(mrc_bench_cuda PRIVATE mrc_bench_rows mrc::cuda)
  set_target_properties(mrc_bench_cuda PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

add_executable(mrc_dump_steps dump_steps.cpp)
target_link_libraries(mrc_dump_steps PRIVATE mrc::mrc)
