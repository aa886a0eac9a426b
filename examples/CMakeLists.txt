foreach(example 01_kernels 02_complete_a_scan)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE mrc::mrc)
endforeach()
