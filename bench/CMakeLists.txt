add_executable(mrc_bench paper_bench.cpp)
target_link_libraries(mrc_bench PRIVATE mrc::mrc benchmark::benchmark_main)

add_executable(mrc_dump_steps dump_steps.cpp)
target_link_libraries(mrc_dump_steps PRIVATE mrc::mrc)
