add_executable(mrc_bench paper_bench.cpp)
target_link_libraries(mrc_bench PRIVATE mrc::mrc benchmark::benchmark_main)
